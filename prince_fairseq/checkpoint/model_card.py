"""The README.md of an exported model."""

from collections.abc import Mapping, Sequence
from typing import Any

from prince_fairseq.checkpoint.parts import PARTS
from prince_fairseq.facts.records import Triple
from prince_fairseq.prepare.input_format import InputFormat
from prince_fairseq.store.manifest import Manifest

_EXAMPLE = [Triple("Ada_Lovelace", "birthPlace", "London"), Triple("London", "country", "England")]


def model_card(manifest: Manifest, config: Mapping[str, Any], parts: Sequence[str] = PARTS) -> str:
    size = (
        f"{manifest.counts['parameters']:,} parameters; "
        f"{config['encoder_layers']}+{config['decoder_layers']} layers, {config['d_model']} wide"
    )
    if manifest.kind == "adapter":
        return _adapter(manifest, size)
    return _fine_tuned(manifest, size, parts) if "input_format" in manifest.settings else _pretrained(manifest, size)


def _adapter(manifest: Manifest, size: str) -> str:
    settings, counts = manifest.settings, manifest.counts
    is_local = settings["base_model"].startswith(("/", "."))
    base = _as_text(settings["base_model"].rpartition("/")[2] if is_local else settings["base_model"])
    dataset, hub_field = _as_text(settings["dataset"]), "" if is_local else f"base_model: {base}\n"
    return f"""---
{hub_field}tags: [bart, lora, data-to-text, prince-fairseq]
---

# An adapter that writes text from facts

Low-rank weights (LoRA, rank {settings["rank"]}) for `{base}`, trained with prince-fairseq.

| | |
|---|---|
| Base model | {size}; SHA-256 `{settings["base_hash"]}` |
| Training | {counts["updates"]:,} updates on {counts["training_pairs"]:,} pairs from `{dataset}` |

## Use

`prince verbalize FILE --model PATH` runs it. `prince export PATH --out DIR` makes a plain BART of it, for transformers.
`manifest.json` holds its input format.

## Limits

The model can drop a fact, invent one, or state a wrong relation between the right entities. The licences of the
training data and of the base model bear on this adapter.
"""


def _as_text(name: str) -> str:
    return " ".join(name.replace("`", "'").replace("|", " ").split())


def _pretrained(manifest: Manifest, size: str) -> str:
    objective = manifest.settings.get("pretraining", {})
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in objective.items())
    return f"""---
library_name: transformers
tags: [bart, prince-fairseq]
---

# A pre-trained BART

Exported with prince-fairseq. It has not been fine-tuned, so it does not write texts from facts.

| | |
|---|---|
| Size | {size} |
| Training | {manifest.counts["updates"]:,} updates{f" of `--task prince_denoising {flags}`" if flags else ""} |

## Use

Fine-tune it with `prince train DATA --from PATH --out DIR`, or as any BART:

```python
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer, model = AutoTokenizer.from_pretrained("PATH"), AutoModelForSeq2SeqLM.from_pretrained("PATH")
```

## Limits

PRINCE gives the encoder one `<mask>` for each masked token. With `--target fragment` the decoder learns to write only
those tokens, at their own positions, which transformers' `generate` does not do.

The licences of the corpus and of the starting weights bear on this model.
"""


def _use_with_verbalizer(parts: Sequence[str]) -> str:
    precision = "" if "int8" in parts else ', precision="float32"'
    return f"""`Verbalizer` checks each text against its facts, and splits inputs that are too large:

```python
from prince_fairseq import Verbalizer

print(Verbalizer("PATH"{precision}).verbalize({[tuple(triple) for triple in _EXAMPLE]}))
```

"""


def _use_with_transformers(form: InputFormat) -> str:
    has_plan = form.plan in ("order-text", "text-order", "order-only")
    plan_note = "The output holds a plan; `prince_fairseq.facts.plans.split_plan` takes it off.\n\n" if has_plan else ""
    return f"""transformers checks nothing. Write its input exactly as below; `manifest.json` holds the input format.

```python
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

tokenizer, model = AutoTokenizer.from_pretrained("PATH"), AutoModelForSeq2SeqLM.from_pretrained("PATH")
source = tokenizer({form.source(_EXAMPLE)!r}, return_tensors="pt")
print(tokenizer.decode(model.generate(**source)[0], skip_special_tokens=True))
```

{plan_note}"""


def _fine_tuned(manifest: Manifest, size: str, parts: Sequence[str]) -> str:
    form = InputFormat.from_json(manifest.settings["input_format"])
    counts, generation = manifest.counts, manifest.settings["generation"]
    dataset = _as_text(manifest.settings["dataset"])
    library = "transformers" if "transformers" in parts else "ctranslate2"
    uses = [_use_with_verbalizer(parts)] if set(parts) != {"transformers"} else []
    uses += [_use_with_transformers(form)] if "transformers" in parts else []
    return f"""---
library_name: {library}
tags: [bart, data-to-text, prince-fairseq]
---

# A BART that writes text from facts

Fine-tuned and exported with prince-fairseq.

| | |
|---|---|
| Size | {size} |
| Training | {counts["updates"]:,} updates on {counts["training_pairs"]:,} pairs from `{dataset}` |
| Input | order `{form.order}`, plan `{form.plan}`, lexicalize `{form.lexicalize}` |
| Largest input | {form.max_triples} facts, {generation["max_length"]} tokens |
| Decoding | beam {generation["beam"]}, no ban on repeated n-grams |
| Weights | {", ".join(parts)} |

## Use

{"".join(uses)}## Limits

The model can drop a fact, invent one, or state a wrong relation between the right entities. The guard in `Verbalizer`
catches most of these, not all.

The licences of the training data and of the starting weights bear on this model. WebNLG's, for one, is non-commercial.
"""
