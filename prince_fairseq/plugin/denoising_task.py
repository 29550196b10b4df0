"""`--task prince_denoising`: PRINCE pre-training on a folder made by `prince binarize`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Optional

from fairseq.dataclass import ChoiceEnum
from fairseq.tasks import register_task

from prince_fairseq.checkpoint.reading import pretraining_settings
from prince_fairseq.denoising.noise import (
    DECODER_NOISE_MODES,
    DECODER_STARTS,
    FRAGMENT_MODES,
    TARGETS,
    Dice,
    Noised,
    NoiseSettings,
)
from prince_fairseq.denoising.sentences import Sentences
from prince_fairseq.errors import PrinceError
from prince_fairseq.plugin.denoising_dataset import DenoisingDataset
from prince_fairseq.plugin.dictionary import PieceCodec
from prince_fairseq.plugin.filling import FragmentFiller
from prince_fairseq.plugin.model import PrinceModel
from prince_fairseq.plugin.task import PrinceTask, PrinceTaskConfig

_Fragments: Any = ChoiceEnum(list(FRAGMENT_MODES))
_DecoderNoise: Any = ChoiceEnum(list(DECODER_NOISE_MODES))
_DecoderStart: Any = ChoiceEnum(list(DECODER_STARTS))
_Target: Any = ChoiceEnum(list(TARGETS))


@dataclass
class PrinceDenoisingConfig(PrinceTaskConfig):
    mask_ratio: float = field(default=NoiseSettings.mask_ratio, metadata={"help": "share of a sentence to mask"})
    fragments: _Fragments = field(
        default=NoiseSettings.fragments, metadata={"help": "mask one span, or spans around several entities"}
    )
    decoder_noise: _DecoderNoise = field(
        default=NoiseSettings.decoder_noise,
        metadata={"help": "noise entities' prefixes (PRINCE), a random 25%% of the decoder's input, or none (MASS)"},
    )
    # Where these two are not given, a pre-trained checkpoint that is resumed or decoded with keeps its own.
    decoder_start: Optional[_DecoderStart] = field(
        default=None, metadata={"help": "feed BART's </s> <s> before the fragment (default), or only the fragment"}
    )
    target: Optional[_Target] = field(
        default=None, metadata={"help": "predict the masked fragment (default), or rebuild the whole sentence"}
    )


@register_task("prince_denoising", dataclass=PrinceDenoisingConfig)
class PrinceDenoisingTask(PrinceTask):
    folder_kind = "binarized"

    def __init__(self, cfg: PrinceDenoisingConfig, **kwargs: Any) -> None:
        self._given = {name: str(getattr(cfg, name)) for name in ("decoder_start", "target") if getattr(cfg, name)}
        self.noise = NoiseSettings(cfg.mask_ratio, str(cfg.fragments), str(cfg.decoder_noise), **self._given)
        super().__init__(cfg, **kwargs)

    def state_dict(self) -> dict[str, Any]:
        return {**super().state_dict(), "decoder_start": self.noise.decoder_start, "target": self.noise.target}

    def check_checkpoint(self, state: dict[str, Any], path: Path, *, is_warm_start: bool) -> None:
        super().check_checkpoint(state, path, is_warm_start=is_warm_start)
        if is_warm_start or (trained := pretraining_settings(state)) is None:
            return
        for name, given in self._given.items():
            if given != getattr(trained, name):
                raise PrinceError(
                    f"{path}: is from a run whose --{name.replace('_', '-')} was {getattr(trained, name)}, not "
                    f"{given}. To resume it or decode with it, leave the flag out; to start from its weights, give it "
                    "as --finetune-from-model (INIT) and save to a new folder."
                )
        self.noise = replace(self.noise, decoder_start=trained.decoder_start, target=trained.target)
        for split in list(self.datasets):  # fairseq-train opens the validation split before it reads the checkpoint.
            self.load_dataset(split)

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> PrinceModel:
        model = super().build_model(cfg, from_checkpoint)
        if not isinstance(model, PrinceModel) or not cfg.decoder_learned_pos:
            raise PrinceError("this --arch takes no decoder positions. Use prince_large, prince_base or prince_tiny.")
        return model

    def build_bpe(self, args: Any) -> PieceCodec:
        return PieceCodec(self.vocabulary, self.dictionary, shows_masks=True)

    def build_generator(self, models: Sequence[Any], args: Any, **_: Any) -> FragmentFiller:
        return FragmentFiller(self.vocabulary, args)

    def build_dataset_for_inference(self, *_: Any, **__: Any) -> Any:
        raise PrinceError("prince_denoising masks the sentences of a binarized folder itself. Use fairseq-generate.")

    def add_noise(self, batch: Noised, dice: Dice) -> Noised:
        """For a subclass: its own noise on top of what the flags ask for, before the start symbols are put in."""
        return batch

    def open_split(self, folder: Path, split: str) -> DenoisingDataset:
        sentences = Sentences(folder, split, self.vocabulary, self.noise, self.cfg.seed)
        return DenoisingDataset(f"{folder}, {split} split", sentences, self.cfg.seed, self.add_noise)
