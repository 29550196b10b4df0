"""What a reader sees of wikitext, for the corpus and for infoboxes. Every step takes linear time."""
