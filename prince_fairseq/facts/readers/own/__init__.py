"""Users' own files: tables, JSON, linked data and infoboxes."""
