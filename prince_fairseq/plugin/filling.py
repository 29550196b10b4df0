"""`fairseq-generate --task prince_denoising`: a beam search that writes one token for each `<mask>` of the source."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.model import decode
from prince_fairseq.store.vocabulary import PAD, Vocabulary

_OTHER_SEARCHES = (
    "sampling score_reference constraints prefix_size no_repeat_ngram_size print_alignment print_step lm_path "
    "retain_iter_history diverse_beam_groups diversity_rate"
)


class FragmentFiller:
    """The decoder is fed as in training without noise, with its own tokens in place of the masked ones.

    fairseq's search would neither give it the fragment's positions nor stop without `</s>`.
    """

    def __init__(self, vocabulary: Vocabulary, args: Any) -> None:
        for name in _OTHER_SEARCHES.split():
            if getattr(args, name, None) not in (None, 0, -1):
                raise PrinceError(
                    f"--{name.replace('_', '-')}: prince_denoising fills masks by plain beam search. Leave it out."
                )
        self.symbols_to_strip_from_output: set[int] = set()
        self._vocabulary, self._beam = vocabulary, args.beam

    @torch.no_grad()
    def generate(self, models: Sequence[Any], sample: dict[str, Any], **_: Any) -> list[list[dict[str, Any]]]:
        inputs, beam = sample["net_input"], self._beam
        count, device = len(sample["target"]), sample["target"].device
        order = torch.arange(count, device=device).repeat_interleave(beam)
        encoded = [
            model.encoder.reorder_encoder_out(model.encoder(inputs["src_tokens"], inputs["src_lengths"]), order)
            for model in models
        ]
        caches: list[dict[str, Any]] = [{} for _ in models]
        sentence, positions = inputs["src_tokens"][order], inputs["positions"][order]
        has_target = sample["target"][order].ne(PAD)
        is_open = has_target & sentence.gather(1, positions).eq(self._vocabulary.mask_id)
        fed = inputs["prev_output_tokens"][order]  # Only its start symbols are kept: the rest would tell the answer.
        scores = torch.zeros(positions.shape, device=device)
        totals = torch.full((count, beam), -math.inf, device=device)
        totals[:, 0] = 0
        for step in range(positions.shape[1]):
            place = positions[:, step, None]
            previous = sentence.gather(1, (place - 1).clamp(min=0))[:, 0]
            fed[:, step] = torch.where(has_target[:, step], previous, fed[:, step])
            seen = fed[:, : step + 1], positions[:, : step + 1]
            logits = [
                decode(model.decoder, *seen, memory, incremental_state=cache)[0][:, -1].float()
                for model, memory, cache in zip(models, encoded, caches, strict=True)
            ]
            choices = self._choices(logits, is_open[:, step], sentence.gather(1, place), has_target[:, step])
            totals, best = (totals.view(-1, 1) + choices).view(count, -1).topk(beam)
            parents, tokens = order * beam + best.flatten() // choices.shape[1], best.flatten() % choices.shape[1]
            sentence, fed, scores = sentence[parents].scatter(1, place, tokens[:, None]), fed[parents], scores[parents]
            scores[:, step] = choices[parents, tokens]
            for model, cache in zip(models, caches, strict=True):
                model.decoder.reorder_incremental_state_scripting(cache, parents)
        hypotheses = [
            {"tokens": tokens[kept], "score": score[kept].mean(), "positional_scores": score[kept], "alignment": None}
            for tokens, score, kept in zip(sentence.gather(1, positions), scores, has_target, strict=True)
        ]
        return [hypotheses[start : start + beam] for start in range(0, len(hypotheses), beam)]

    def _choices(self, logits: list[Tensor], is_open: Tensor, given: Tensor, has_target: Tensor) -> Tensor:
        """Each next token's log-probability. A mask becomes an ordinary token, and any other token stays."""
        mean = torch.stack(logits).log_softmax(dim=-1).logsumexp(dim=0) - math.log(len(logits))
        symbols, ordinary = torch.arange(mean.shape[1], device=mean.device), self._vocabulary.ordinary_ids
        allowed = torch.where(
            is_open[:, None], (symbols >= ordinary.start) & (symbols < ordinary.stop), symbols == given
        )
        return (mean * has_target[:, None]).masked_fill(~allowed, -math.inf)
