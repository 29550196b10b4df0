"""BART with explicit decoder positions, and optionally a second decoder for plans. Parameter names are BART's."""

import argparse
import logging
import math
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import torch
from fairseq.models import register_model
from fairseq.models.bart import BARTModel
from fairseq.modules import MultiheadAttention
from fairseq.modules.transformer_sentence_encoder import init_bert_params
from omegaconf import OmegaConf
from torch import Tensor
from torch.nn import functional

from prince_fairseq.checkpoint.keys import SHAPE_FIELDS
from prince_fairseq.checkpoint.reading import model_flags
from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin import tuned
from prince_fairseq.plugin.adapters import add_adapters, fit_adapters
from prince_fairseq.plugin.scores import FIRST_POSITION_ROW, DecoderBatch, Scores, score_logits
from prince_fairseq.plugin.tuned.changes import Layout, first_change, layout_of
from prince_fairseq.store.vocabulary import PAD

logger = logging.getLogger(__name__)


@register_model("prince")
class PrinceModel(BARTModel):
    is_tuned: bool
    _built: Layout

    @classmethod
    def hub_models(cls) -> dict[str, str]:
        return {}

    @staticmethod
    def add_args(parser: argparse.ArgumentParser) -> None:
        BARTModel.add_args(parser)
        parser.add_argument(
            "--plain-path", action="store_true", help="use fairseq's own layers, loss and Adam, not the tuned ones"
        )
        parser.add_argument(
            "--adapter-rank", type=int, metavar="RANK", help="freeze the weights, and train low-rank adapters on them"
        )
        parser.add_argument(
            "--freeze-encoder", action="store_true", help="train neither the encoder nor the token embedding"
        )

    @classmethod
    def build_model(cls, args: argparse.Namespace, task: Any) -> "PrinceModel":
        if OmegaConf.is_config(args):  # From fairseq-hydra-train. BART's code expects fairseq-train's flags.
            given: Any = OmegaConf.to_container(args, resolve=True)
            args = argparse.Namespace(**{"arch": given["_name"], "task": None, **given})
        model = super().build_model(args, task)
        # torch prefers cuDNN's attention on recent GPUs. That makes a plan for each new shape, and ours seldom repeat.
        torch.backends.cuda.enable_cudnn_sdp(False)
        model.flags = args
        model.plan_decoder = None
        if getattr(args, "two_decoders", False):
            model.plan_decoder = cls.build_decoder(args, task.target_dictionary, model.decoder.embed_tokens)
            model.plan_decoder.apply(init_bert_params)
        _widen_narrow_start(model, args.encoder_embed_dim)
        model.is_tuned = not getattr(args, "plain_path", False)
        if model.is_tuned and (flag := tuned.unsupported_flag(args)):
            logger.warning("the tuned path covers only BART's own layers; taking the plain one because of %s", flag)
            model.is_tuned = False
        if model.is_tuned:
            tuned.prepare(model)
        if rank := getattr(args, "adapter_rank", None):
            if not 0 < rank <= args.encoder_embed_dim:
                raise PrinceError(f"--adapter-rank {rank}: out of range. Give 1 to {args.encoder_embed_dim}.")
            add_adapters(model, rank)
            model._call_projections()
        if getattr(args, "freeze_encoder", False):
            model.encoder.requires_grad_(False)
        model._built = layout_of(model)
        return model

    def _call_projections(self) -> None:
        """fairseq's attention otherwise takes its projections' weights, and skips their `forward` and their hooks."""
        for module in self.modules():
            if isinstance(module, MultiheadAttention):
                module.skip_embed_dim_check = True

    def _honour_changes(self) -> None:
        if self._built and (change := first_change(self, self._built)):
            if self.is_tuned:
                logger.warning("the tuned path covers only BART's own layers; taking the plain one for %s", change)
            self.is_tuned, self._built = False, {}
            self._call_projections()

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor,
        prev_output_tokens: Tensor,
        positions: Tensor | None = None,
        source_index: Tensor | None = None,
        *,
        target: Tensor | None = None,
        plan: dict[str, Tensor] | None = None,
        label_smoothing: float = 0.0,
        token_counts: Sequence[int] | None = None,
        **bart_options: Any,
    ) -> Any:
        """Return `(logits, extra)` as BART does; or, given `target`, the `Scores` of each decoder.

        `positions` are the target tokens' indices in their sentence, and default to 0, 1, 2... `source_index` gives
        the row of `src_tokens` for each row of `prev_output_tokens`. The loss is computed here, and not in the
        criterion, because DistributedDataParallel must see every use of the embedding inside `forward`.
        """
        self._honour_changes()
        if target is None and positions is None and source_index is None:
            return super().forward(src_tokens, src_lengths, prev_output_tokens, **bart_options)
        if target is None:
            encoded = self._encode(src_tokens, src_lengths, source_index)
            return decode(self.decoder, prev_output_tokens, positions, encoded)
        batches = [DecoderBatch(self.decoder, prev_output_tokens, target, positions)]
        if plan is not None:
            batches.append(DecoderBatch(self.plan_decoder, plan["prev_output_tokens"], plan["target"], None))
        if self.is_tuned:
            return tuned.score(self.encoder, src_tokens, source_index, batches, label_smoothing, token_counts)
        return _score(self._encode(src_tokens, src_lengths, source_index), batches, label_smoothing)

    def _encode(self, src_tokens: Tensor, src_lengths: Tensor, source_index: Tensor | None) -> dict[str, Any]:
        if source_index is not None:
            src_tokens, src_lengths = src_tokens[source_index], src_lengths[source_index]
        return self.encoder(src_tokens, src_lengths=src_lengths)

    def upgrade_state_dict_named(self, state_dict: dict[str, Tensor], name: str) -> None:
        super().upgrade_state_dict_named(state_dict, name)
        if self.plan_decoder is None:
            for key in [key for key in state_dict if key.startswith("plan_decoder.")]:
                del state_dict[key]
        else:  # On a warm start, both decoders begin as the checkpoint's.
            for key in [key for key in state_dict if key.startswith("decoder.")]:
                state_dict.setdefault(f"plan_{key}", state_dict[key])
        fit_adapters(state_dict, self.state_dict())

    def check_checkpoint(self, state: dict[str, Any], path: Path) -> None:
        """Refuse a checkpoint of another shape. Head counts show in no tensor, so the flags are compared."""
        stored = model_flags(state)
        for name in SHAPE_FIELDS:
            if name in stored and str(stored[name]) != str(getattr(self.flags, name)):
                arch = str(stored.get("arch")).replace("bart_", "prince_")
                raise PrinceError(
                    f"{path}: has another shape than --arch {self.flags.arch}: its --{name.replace('_', '-')} is "
                    f"{stored[name]}, not {getattr(self.flags, name)}. Give the --arch that it was made with ({arch}) "
                    "and any flags that changed its size."
                )


def _widen_narrow_start(model: PrinceModel, width: int) -> None:
    """BART's random weights suit its own widths. A far narrower encoder soon gives every token the same vector."""
    if width < 768:
        for weight in model.parameters():
            if weight.dim() > 1:
                weight.data.mul_(math.sqrt(1024 / width))


def decode(decoder: Any, tokens: Tensor, positions: Tensor | None, encoded: dict[str, Any], **options: Any) -> Any:
    # fairseq's decoder has no argument for positions, so its position table's output is replaced.
    table = decoder.embed_positions
    with (
        nullcontext()
        if positions is None
        else table.register_forward_hook(lambda *_: functional.embedding(positions + FIRST_POSITION_ROW, table.weight))
    ):
        return decoder(tokens, encoder_out=encoded, **options)


def _score(encoded: dict[str, Any], batches: Sequence[DecoderBatch], label_smoothing: float) -> list[Scores]:
    scores = []
    for batch in batches:
        logits, _ = decode(batch.decoder, batch.tokens, batch.positions, encoded)
        real = batch.target.ne(PAD)
        scores.append(score_logits(logits[real], batch.target[real], label_smoothing))
    return scores
