"""Files, manifests, the vocabulary, rows on disk, the hub, and systems' output files."""
