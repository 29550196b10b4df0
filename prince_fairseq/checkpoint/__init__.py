"""Weights in and out: checkpoints, other toolkits' BART layouts, and the exported folder."""
