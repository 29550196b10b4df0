"""CTranslate2 on an NVIDIA GPU. None of this has run on one."""

import ctypes
import sys
from pathlib import Path
from typing import Any

import ctranslate2

from prince_fairseq.errors import PrinceError

# Left to itself, CTranslate2 does an int8 model's attention in float32, which tensor cores do not take.
_COMPUTE_TYPES = {"int8": ("int8_float16", "float16", "int8_float32"), "float32": ()}


def _load_pips_cublas() -> None:
    """CTranslate2's wheel asks the system's loader for cuBLAS 12, and that does not look where pip puts it."""
    for name in ("libcublasLt.so.12", "libcublas.so.12"):
        places = (Path(folder, "nvidia", "cublas", "lib", name) for folder in sys.path)
        if library := next(filter(Path.is_file, places), None):
            ctypes.CDLL(str(library))


def cuda_translator(model: Path, precision: str, replicas: int) -> Any:
    """The replicas share their weights, and each has a stream of its own."""
    if not ctranslate2.get_cuda_device_count():
        raise PrinceError("--device cuda: CTranslate2 finds no GPU. Leave the option out to use the CPU.")
    supported = ctranslate2.get_supported_compute_types("cuda")
    compute_type = next((kind for kind in _COMPUTE_TYPES[precision] if kind in supported), "float32")
    try:
        _load_pips_cublas()
        translator = ctranslate2.Translator(
            str(model), "cuda", compute_type=compute_type, inter_threads=replicas, max_queued_batches=-1
        )
        translator.translate_batch([["</s>"]], max_decoding_length=1)  # cuBLAS is not looked for until now.
    except (RuntimeError, ValueError, OSError) as error:
        if "libcublas" in str(error):
            raise PrinceError(
                f"--device cuda: {error}. CTranslate2 needs its own cuBLAS, whichever CUDA torch has: "
                "pip install nvidia-cublas-cu12. Or give --device cpu."
            ) from error
        raise PrinceError(f"{model}: does not run on this GPU ({error}). Give --device cpu.") from error
    return translator
