"""Released names, whose code has moved."""

from prince_fairseq.prepare.folder import prepare as prepare
from prince_fairseq.prepare.folder import prepare_like as prepare_like
