"""A released name, whose code has moved."""

from prince_fairseq.prepare.input_format import InputFormat as InputFormat
