"""`--task prince_data_to_text`: fine-tuning and decoding on a folder made by `prince prepare`."""

import logging
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from fairseq.dataclass import ChoiceEnum
from fairseq.tasks import register_task
from omegaconf import II

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.names import one_line
from prince_fairseq.plugin.mention_noise import MentionNoise
from prince_fairseq.plugin.pair_dataset import PairDataset, SourceDataset, TypedDataset
from prince_fairseq.plugin.task import PrinceTask, PrinceTaskConfig
from prince_fairseq.plugin.typed_facts import parse_typed_facts
from prince_fairseq.plugin.validation_bleu import ValidationBleu
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.prepare.pairs import pairs_hash
from prince_fairseq.store.files import read_json
from prince_fairseq.store.vocabulary import BOS, EOS, UNK

logger = logging.getLogger(__name__)

_SHOWN_TEXTS = 2
_DecoderNoise: Any = ChoiceEnum(["none", "entity"])


@dataclass
class PrinceDataToTextConfig(PrinceTaskConfig):
    eval_bleu: bool = field(
        default=False, metadata={"help": "decode the validation set; implied by --best-checkpoint-metric bleu"}
    )
    eval_bleu_beam: int = field(default=4, metadata={"help": "beam size for validation BLEU"})
    eval_bleu_protocol: str = field(default="kgpt", metadata={"help": "a --protocol of `prince score`"})
    decode_plans: bool = field(default=False, metadata={"help": "of two decoders, generate with the one for plans"})
    decoder_noise: _DecoderNoise = field(
        default="none", metadata={"help": "in training, noise the prefixes of the input's values where a text has them"}
    )
    best_checkpoint_metric: str = II("checkpoint.best_checkpoint_metric")


@register_task("prince_data_to_text", dataclass=PrinceDataToTextConfig)
class PrinceDataToTextTask(PrinceTask):
    folder_kind = "pairs"

    def __init__(self, cfg: PrinceDataToTextConfig, **kwargs: Any) -> None:
        super().__init__(cfg, **kwargs)
        self.input_format = InputFormat.from_json(self.manifests[0].settings["input_format"])
        self.two_decoders = bool(self.manifests[0].settings.get("two_decoders"))
        for folder, manifest in zip(self.folders[1:], self.manifests[1:], strict=True):
            self._check_format(manifest.settings, folder)
        self._noise = MentionNoise(self.vocabulary, self.input_format) if str(cfg.decoder_noise) == "entity" else None
        wants_bleu = cfg.eval_bleu or cfg.best_checkpoint_metric == "bleu"
        self._written: list[str] = []
        self._bleu = ValidationBleu(cfg.eval_bleu_protocol, self.input_format.writes_text) if wants_bleu else None
        self._typed_lines = 0

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        if self.two_decoders and not from_checkpoint:
            cfg.two_decoders = True
        return super().build_model(cfg, from_checkpoint)

    def load_dataset(self, split: str, epoch: int | None = None, **_: Any) -> None:
        if epoch is None:  # Only fairseq-generate gives none.
            self.datasets[split] = SourceDataset(self.folders[0], split)
        elif self.cfg.decode_plans:
            raise PrinceError("--decode-plans is for fairseq-generate and fairseq-interactive. Leave it out here.")
        else:
            super().load_dataset(split, epoch)

    def open_split(self, folder: Path, split: str) -> PairDataset:
        seed, noise = (self.cfg.seed, self._noise) if split == "train" else (None, None)
        return PairDataset(folder, split, with_plans=self.two_decoders, shuffle_seed=seed, noise=noise)

    def state_dict(self) -> dict[str, Any]:
        state = {**super().state_dict(), "settings": self.manifests[0].settings, "counts": self.manifests[0].counts}
        state["pairs_hash"] = self._pairs_hash
        wordings = self.folders[0] / "wordings.json"
        return {**state, "wordings": read_json(wordings)} if wordings.is_file() else state

    @cached_property
    def _pairs_hash(self) -> str:
        return pairs_hash(self.folders[0])

    def check_same_data(self, task_state: dict[str, Any], path: Path) -> None:
        if "settings" in task_state:
            self._check_format(task_state["settings"], path)
        if "pairs_hash" in task_state:
            is_same = task_state["pairs_hash"] == self._pairs_hash
        else:  # Earlier releases stored only the counts.
            then, now = (counts.get("train", {}) for counts in (task_state.get("counts", {}), self.manifests[0].counts))
            is_same = all(then.get(name, now.get(name)) == now.get(name) for name in ("pairs", "triples", "entities"))
        if not is_same:
            raise PrinceError(
                f"{path}: is from a run on other data than {self.folders[0]}. Save to a new folder; to start from "
                "its weights, also give it as --finetune-from-model (INIT)."
            )

    def check_checkpoint(self, state: dict[str, Any], path: Path, *, is_warm_start: bool) -> None:
        super().check_checkpoint(state, path, is_warm_start=is_warm_start)
        if not is_warm_start and "settings" in state.get("task_state", {}):
            self._check_format(state["task_state"]["settings"], path)

    def _check_format(self, settings: dict[str, Any], origin: Path) -> None:
        if differing := self.input_format.differences(InputFormat.from_json(settings["input_format"])):
            raise PrinceError(
                f"{origin}: has another input format than {self.folders[0]} (they differ in {', '.join(differing)}). "
                "Use the folder that the model was trained on, or prepare the data in the same way."
            )

    def build_generator(self, models: Sequence[Any], args: Any, **kwargs: Any) -> Any:
        if self.cfg.decode_plans:
            for model in models:
                if getattr(model, "plan_decoder", None) is None:
                    raise PrinceError("--decode-plans: this model has one decoder. Train on --plan two-decoders data.")
                model.decoder = model.plan_decoder
        generator = super().build_generator(models, args, **kwargs)
        never_in_text = [BOS, UNK, *range(self.vocabulary.ordinary_ids.stop, len(self.vocabulary))]
        generator.token_indices_to_suppress = torch.tensor(never_in_text)
        return generator

    def inference_step(
        self, generator: Any, models: Any, sample: dict[str, Any], prefix_tokens: Any = None, constraints: Any = None
    ) -> Any:
        if prefix_tokens is None:  # Every target starts with `<s>`, as in BART's pre-training.
            sources = sample["net_input"]["src_tokens"]
            prefix_tokens = sources.new_full((len(sources), 1), BOS)
        return super().inference_step(generator, models, sample, prefix_tokens, constraints)

    def valid_step(self, sample: dict[str, Any], model: Any, criterion: Any) -> Any:
        loss, sample_size, log = super().valid_step(sample, model, criterion)
        if self._bleu is not None:
            scored = sample.get("scored", {"examples": []})
            outputs = self._decode(sample, scored["rows"], model) if scored["examples"] else []
            log.update(self._bleu.count(outputs, scored["examples"]))
            self._written += outputs
        return loss, sample_size, log

    def post_validate(self, *_: Any) -> None:
        """Show a few texts, the same inputs' each time. Shorter inputs come first."""
        written, self._written = self._written, []
        for text in written[:: -max(1, len(written) // _SHOWN_TEXTS)][:_SHOWN_TEXTS]:
            logger.info("validation text: %s", "".join(filter(str.isprintable, one_line(text))))

    def _decode(self, sample: dict[str, Any], rows: torch.Tensor, model: Any) -> list[str]:
        longest = 2 * max(sample["target"].shape[1], sample["net_input"]["src_tokens"].shape[1])
        generator = self.build_generator([model], Namespace(beam=self.cfg.eval_bleu_beam, max_len_b=longest))
        inputs = {name: sample["net_input"][name][rows] for name in ("src_tokens", "src_lengths")}
        beams = self.inference_step(generator, [model], {"net_input": inputs})
        if hasattr(model, "set_beam_size"):
            model.set_beam_size(1)  # Else BART's attention goes on taking a batch for beams of one input.
        return [self.vocabulary.decode(beam[0]["tokens"].tolist()) for beam in beams]

    def reduce_metrics(self, logging_outputs: list[dict[str, Any]], criterion: Any) -> None:
        super().reduce_metrics(logging_outputs, criterion)
        if self._bleu is not None:
            self._bleu.log(logging_outputs)

    def get_interactive_tokens_and_lengths(self, lines: Sequence[str], encode_fn: Any) -> tuple[list[Any], list[int]]:
        sources = []
        for line in lines:
            self._typed_lines += 1
            text = self.input_format.source(parse_typed_facts(line, self._typed_lines))
            sources.append(torch.tensor([BOS, *self.vocabulary.encode(text), EOS]))
        return sources, [len(source) for source in sources]

    def build_dataset_for_inference(
        self, src_tokens: Sequence[torch.Tensor], src_lengths: Any, constraints: Any = None
    ) -> TypedDataset:
        if constraints is not None:
            raise PrinceError("--constraints is not supported by prince_data_to_text. Leave it out.")
        return TypedDataset(src_tokens)
