"""What `align` or `binarize` kept and dropped, for people to read. The manifest has every count."""

from prince_fairseq.store.manifest import Manifest

__all__ = ["summarize"]

_TEMPLATES_SHOWN = 10
_HEADINGS = {
    "skipped_files": "Skipped files",
    "skipped_pages": "Skipped pages",
    "dropped_sentences": "Dropped sentences",
    "unknown_templates": "Unknown templates that cost the most sentences",
    "dropped_mentions": "Dropped mentions",
    "redirects": "Redirects",
    "wikidata": "Wikidata",
}


def summarize(manifest: Manifest) -> str:
    counts = manifest.counts
    lines = []
    for topic in ("read", "kept", "train", "valid"):
        if topic in counts:
            figures = ", ".join(f"{count:,} {name}" for name, count in counts[topic].items())
            lines.append(f"{topic.capitalize()}: {figures}")
    mentions, aligned = (counts.get("coverage", {}).get(name, 0) for name in ("mentions", "with a QID"))
    if mentions and (aligned or manifest.settings.get("wikidata")):
        lines.append(f"Wikidata coverage: {aligned:,} of {mentions:,} mentions have a QID ({aligned / mentions:.1%})")
    for topic, heading in _HEADINGS.items():
        if rows := list(counts.get(topic, {}).items()):
            shown = rows[:_TEMPLATES_SHOWN] if topic == "unknown_templates" else rows
            lines += [f"{heading}:", *(f"{count:>12,}  {reason}" for reason, count in shown)]
    return "\n".join(lines)
