"""A released name, whose code has moved."""

from prince_fairseq.prepare.plans import split_plan as split_plan
