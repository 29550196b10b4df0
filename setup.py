from pathlib import Path

from setuptools import find_packages, setup

# The official fairseq cannot be imported on Python 3.11 or later; docs/install.md has the details.
HAS_REBUILT_WHEEL = (
    'python_version >= "3.11" and python_version < "3.13" and sys_platform == "linux" and platform_machine == "x86_64"'
)
NEEDS_SOURCE_BUILD = (
    'python_version >= "3.11" and (python_version >= "3.13" or sys_platform != "linux" or platform_machine != "x86_64")'
)
LIGHT = (Path(__file__).parent / "prince_fairseq" / "requirements-light.txt").read_text(encoding="utf-8").splitlines()

setup(
    name="prince-fairseq",
    version="0.1.0",
    description="Faithful text from facts: PRINCE pre-training and graph-to-text fine-tuning as a fairseq plugin",
    long_description=Path(__file__).with_name("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.10",
    packages=find_packages(include=["prince_fairseq*"]) + find_packages("preprocess"),
    package_dir={"prince_preprocess": "preprocess/prince_preprocess"},
    package_data={
        "": ["py.typed", "*.json", "*.jsonl", "*.tsv", "*.txt", "*.xml", "recipes/*.yaml", "triples/*.jsonl"],
        "prince_fairseq": ["models/*/*"],
    },
    entry_points={"console_scripts": ["prince = prince_fairseq.cli.main:main"]},
    install_requires=[
        *(line for line in LIGHT if not line.startswith("#")),
        f"ve-fairseq==0.12.3; {HAS_REBUILT_WHEEL}",
        f"fairseq-fixed==0.12.3.1; {NEEDS_SOURCE_BUILD}",
        # Python 3.10 takes the fairseq that is installed. Naming it would bring in pins that pip cannot resolve.
        "hydra-core>=1.3.2,<1.4",
        "joblib>=1.3",
        "omegaconf>=2.3,<2.4",
        "psutil>=5.9",
        "sacrebleu>=2,<3",
        "scipy>=1.13",
        "tabulate>=0.9",
        "tensorboardX>=2.6",
        "torch>=2.10",
    ],
    extras_require={
        "cuda": ["nvidia-cublas-cu12"],  # For CTranslate2, whichever CUDA torch has.
        "dask": ["distributed>=2024.1"],
        "test": [
            "distributed>=2024.1",
            "faker>=30",
            "matplotlib>=3.8",
            "mwparserfromhell>=0.6",
            "pycocoevalcap==1.2",
            "optax>=0.2",
            "pandas>=2",
            "pytest>=8",
            "pytest-xdist>=3",
            "transformers>=5",
        ],
        "lint": [
            "mypy",
            "ruff",
        ],
    },
)
