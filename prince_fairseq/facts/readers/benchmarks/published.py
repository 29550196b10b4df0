"""How each benchmark's papers score it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from prince_fairseq.facts.records import Entry

# The 2017 test file is often given alone, with no training split to tell which categories are new.
UNSEEN_2017 = frozenset(["Artist", "Athlete", "CelestialBody", "MeanOfTransportation", "Politician"])
_SIZES_2017 = ({False: 971, True: 891}, {True: 891})
_NEW_IN_2020 = frozenset(["Company", "Film", "MusicalWork", "Scientist"])


@dataclass(frozen=True)
class Published:
    protocol: str
    reports_ter: bool = False


_BY_FORMAT = {
    "DART": Published("ukp", reports_ter=True),
    "E2E or ViGGO": Published("kgpt"),  # The E2E challenge's scorer has the same rules.
    "Rel2Text": Published("kgpt"),
    "WikiBio": Published("wikibio"),
}


def is_test_set_of_2017(categories: Iterable[str | None]) -> bool:
    return Counter(category in UNSEEN_2017 for category in categories) in _SIZES_2017


def published_for(format_name: str, last_split: Iterable[Entry]) -> Published:
    """WebNLG's files do not name their release, so it is told from the categories of the test split, or the last."""
    if not format_name.startswith("WebNLG"):
        return _BY_FORMAT.get(format_name, Published("sacrebleu"))
    categories = Counter(entry.category for entry in last_split)
    if is_test_set_of_2017(categories.elements()):
        return Published("webnlg2017")
    return Published("kgpt") if _NEW_IN_2020.isdisjoint(categories) else Published("sacrebleu", reports_ter=True)
