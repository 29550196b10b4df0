"""Facts to text at run time: the decoding engine, and the guard that joins it to the check."""
