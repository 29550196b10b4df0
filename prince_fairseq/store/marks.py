"""What each token of a binarized corpus is. `SPLIT.marks.{bin,idx}` has a mark for each token of `SPLIT.{bin,idx}`."""

OTHER, ENTITY_FIRST, ENTITY_LATER = range(3)
