"""Learning wordings from the places where the checker disagrees with training texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from prince_fairseq.check.checker import Findings, check_text, entities_of, is_checkable
from prince_fairseq.check.english import NEVER_NAMES
from prince_fairseq.check.names import content, parse_name
from prince_fairseq.check.tokens import tokenize
from prince_fairseq.check.wordings import WORD, Wordings
from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers import open_dataset
from prince_fairseq.facts.records import Entry, Reference
from prince_fairseq.store.manifest import MANIFEST_NAME, Manifest, model_of

MAX_TEXTS = 20_000
_MIN_TEXTS = 3  # People's slips recur too, but seldom three times.
_MIN_ENTITY_SHARE = 0.1
_MIN_PROPERTY_SHARE = 0.02
_FOLDERS = ("exported", "adapter", "pairs", "download")


def _candidates(entity: str, entry: Entry, reference: Reference, findings: Findings) -> set[str]:
    """What may stand for a missing entity: its gold wordings, or else the one name that the facts don't support."""
    if reference.wordings:
        found = [wording for named, wording in reference.wordings if named == entity]
    else:
        found = list(findings.unsupported) if len(findings.missing) == len(findings.unsupported) == 1 else []
    others = {token.key for other in entities_of(entry.triples) if other != entity for token in parse_name(other).core}
    candidates = set()
    for wording in found:
        words = content(tokenize(wording))
        says_nothing = all(word.spelling in NEVER_NAMES or word.key in others for word in words)
        if not says_nothing and all(word.is_word for word in words):  # A changed figure is never a wording.
            candidates.add(wording[words[0].start : words[-1].end])
    return candidates


def learn_wordings(entries: Iterable[Entry]) -> Wordings:
    """Learn from the first `MAX_TEXTS` texts of `entries`, which must be training data."""
    entity_texts: Counter[str] = Counter()
    property_texts: Counter[str] = Counter()
    lower_case: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    free_words: set[str] = set()
    entity_wordings: Counter[tuple[str, str]] = Counter()
    property_words: dict[tuple[str, str], list[str]] = defaultdict(list)  # The subject, for each text.
    texts = ((entry, one) for entry in entries for one in entry.references if is_checkable(entry.triples, one.text))
    for entry, reference in islice(texts, MAX_TEXTS):
        findings = check_text(entry.triples, reference.text)
        subjects = {triple.property: triple.subject for triple in entry.triples}
        entity_texts.update(entities_of(entry.triples))
        property_texts.update(subjects.keys())
        copied = {word for triple in entry.triples for word in WORD.findall(" ".join(triple))}
        free_words.update(word for word in WORD.findall(reference.text) if word not in copied and not word.isdigit())
        for token in tokenize(reference.text):
            if token.is_word and not token.opens_sentence:
                (capitalised if token.capital else lower_case)[token.key] += 1
        for entity in set(findings.missing).intersection(entities_of(entry.triples)):
            entity_wordings.update((entity, wording) for wording in _candidates(entity, entry, reference, findings))
        added = (word for name in findings.unsupported for word in tokenize(name))
        for word in {word.spelling for word in added if word.is_word and not word.place}:
            for name, subject in subjects.items():
                property_words[name, word].append(subject)

    entities: dict[str, list[str]] = defaultdict(list)
    taken = {parse_name(entity).spellings[0] for entity in entity_texts}  # A test pilot is no fighter pilot.
    for (entity, wording), count in sorted(entity_wordings.items()):
        is_usual = count >= max(_MIN_TEXTS, _MIN_ENTITY_SHARE * entity_texts[entity])
        if is_usual and parse_name(wording).spellings[0] not in taken:
            entities[entity].append(wording)
    properties: dict[str, list[str]] = defaultdict(list)
    for (name, word), seen_with in sorted(property_words.items()):
        if len(set(seen_with)) >= _MIN_TEXTS and len(seen_with) >= _MIN_PROPERTY_SHARE * property_texts[name]:
            properties[name].append(word)
    common = frozenset(word for word, count in lower_case.items() if count >= max(_MIN_TEXTS, capitalised[word]))
    return Wordings(dict(entities), dict(properties), common, frozenset(free_words))


def load_wordings(source: Path) -> Wordings:
    """The wordings in an exported model or a pairs folder, or those learned from a data set's training texts."""
    source = source if source.is_file() else model_of(source)
    if (source / MANIFEST_NAME).is_file() and Manifest.read(source, *_FOLDERS).kind != "download":
        return Wordings.read(source)
    dataset = open_dataset(source)
    wordings = learn_wordings(dataset.entries("all" if "all" in dataset.splits else "train"))
    if wordings == Wordings():
        raise PrinceError(f"{source}: has no texts to learn wordings from. Give a data set with training texts.")
    return wordings
