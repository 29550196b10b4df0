"""What `prince prepare` did, as text."""

from collections.abc import Mapping
from pathlib import Path

from prince_fairseq.prepare.folder import HELD_OUT_FOLDER, PLANS_SUFFIX
from prince_fairseq.store.manifest import Manifest

# (key, label, the key that it is a share of)
_ROWS = (
    ("entries", "entries", None),
    ("texts", "texts", None),
    ("triples", "triples", None),
    ("pairs", "input-target pairs", None),
    ("multi_token_entities", "entities of several tokens", "entities"),
    ("inputs_also_in_train", "inputs also in train", None),
    ("cut_entries", "entries cut to fit", None),
    ("cut_triples", "triples cut from them", None),
    ("dropped_texts_too_long", "dropped: text too long", None),
    ("dropped_entries_without_text", "dropped: entry without facts or text", None),
    ("dropped_variants_too_long", "dropped: variant of an input too long", None),
    ("inputs_with_capped_combinations", "inputs with combinations left out", None),
    ("triples_with_rule_made_template", "triples with a rule-made template", "triples"),
    ("plans_gold", "plans from the data set", "texts"),
    ("plans_derived", "plans read off the text", "texts"),
    ("predicted_plans_correct", "predicted orders that match a text's", "predicted_plans"),
    ("predicted_plans_repaired", "predicted orders repaired", "predicted_plans"),
    ("predicted_plans_too_long", "predicted orders unused: input too long", None),
)


def _cell(counts: Mapping[str, int], key: str, whole: str | None) -> str:
    count = counts.get(key, 0)
    if whole is None:
        return "-" if key == "inputs_also_in_train" and key not in counts else f"{count:,}"
    return f"{count:,} ({count / counts[whole]:.2%})" if counts.get(whole) else "-"


def describe(manifest: Manifest, folder: Path) -> str:
    splits = {split: manifest.counts[split] for split in ("train", "valid", "test") if split in manifest.counts}
    rows = [["", *splits]]
    for key, label, whole in _ROWS:
        if any(key in counts for counts in splits.values()):
            rows.append([label, *(_cell(counts, key, whole) for counts in splits.values())])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for label, *cells in rows]
    lines += [f"While reading: {reason}: {count:,}" for reason, count in manifest.counts["reading"].items()]
    if order := manifest.counts.get("property_order"):
        share = order["in_order"] / max(order["sibling_pairs"], 1)
        lines.append(f"The learned property order covers {share:.1%} of {order['sibling_pairs']:,} sibling pairs.")
    if manifest.settings["input_format"]["plan"] == "pooled":
        lines.append(f"For plan accuracy, decode and score the split valid{PLANS_SUFFIX} or test{PLANS_SUFFIX}.")
    if held_out := manifest.settings["held_out"]:
        lines.append(
            f"Held out {' and '.join(held_out)} from the training entries. "
            f"Score with `prince score {folder / HELD_OUT_FOLDER} HYP --pairs {folder}`."
        )
    return "\n".join(lines)
