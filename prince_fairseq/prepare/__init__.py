"""From facts and texts to a model's inputs and targets: orderings, plans, the input format, and pairs."""
