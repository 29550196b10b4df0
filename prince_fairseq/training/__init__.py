"""From data to a model: recipes, launching fairseq, and its progress."""
