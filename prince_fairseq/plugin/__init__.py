"""Everything that fairseq registers. Importing this package registers it."""

from prince_fairseq.plugin import (  # noqa: F401
    architectures,
    compat,
    criterion,
    data_to_text_task,
    denoising_task,
    lamb,
    threads,
    tuned,
)
from prince_fairseq.store.extensions import import_extensions

compat.install()
tuned.install()
threads.install()
import_extensions()
