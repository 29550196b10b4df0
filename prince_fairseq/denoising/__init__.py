"""The PRINCE noise, and its preview."""
