"""PRINCE's noise in fine-tuning: the entities are the input's values, where the text mentions them.

    source          <s>  | Tom Cruise :: birth place => New York City </s>
    target          <s>  Tom Cruise was    born in   New York City .    </s>
    decoder input   </s> <s> M      Cruise was  born in  M    M    City .

Values and mentions are found in the stored rows as each batch is made, so any folder of pairs will do.
"""

import numpy as np
from numpy.typing import NDArray

from prince_fairseq.check.mentions import mention_spans
from prince_fairseq.denoising.noise import Dice, hide
from prince_fairseq.errors import PrinceError
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.plans import text_span
from prince_fairseq.prepare.tags import tagged_values
from prince_fairseq.store.marks import ENTITY_FIRST, ENTITY_LATER, OTHER
from prince_fairseq.store.vocabulary import Vocabulary

_Ints = NDArray[np.int64]


class MentionNoise:
    def __init__(self, vocabulary: Vocabulary, form: InputFormat) -> None:
        if not form.writes_text:
            raise PrinceError("--decoder-noise entity: these pairs hold plans, and no text to noise. Leave it out.")
        if form.lexicalize == "plain":
            raise PrinceError(
                "--decoder-noise entity: pairs made with --lexicalize plain do not set their values apart. "
                "Prepare them with --lexicalize tagged, or leave the noise out."
            )
        self._vocabulary, self._form = vocabulary, form

    def marks(self, sources: _Ints, targets: _Ints) -> _Ints:
        """A mark for each token of `targets`. Both have a row for each text, from `<s>` to `</s>` and padded."""
        marks = np.full(targets.shape, OTHER)
        texts = [self._vocabulary.decode(row) for row in targets]
        encodings = self._vocabulary.encode_with_offsets(texts)
        for row, source, text, encoded in zip(marks, sources, texts, encodings, strict=True):
            values = tagged_values(
                self._vocabulary.decode(source), templated=self._form.lexicalize != "none", numbered=self._form.indices
            )
            first, last = text_span(text)
            starts, ends = np.array(encoded.offsets, np.int64).reshape(-1, 2).T - first
            for start, end in mention_spans(values, text[first:last]):
                places = 1 + np.flatnonzero((starts < end) & (ends > start))
                row[places] = ENTITY_LATER
                row[places[:1]] = ENTITY_FIRST
        return marks

    def apply(self, decoder_input: _Ints, marks: _Ints, dice: Dice) -> _Ints:
        return hide(decoder_input, marks == ENTITY_LATER, self._vocabulary, dice)
