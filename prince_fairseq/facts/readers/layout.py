"""Which files of a folder or archive make up which split."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePath, PurePosixPath

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.readers.sources import Source

UNSPLIT = "all"
SPLIT_NAMES = {
    **dict.fromkeys(["train", "training", "trainset"], "train"),
    **dict.fromkeys(["dev", "valid", "validation", "val", "devel", "devset"], "dev"),
    **dict.fromkeys(["test", "testdata", "testing", "testset"], "test"),
}
_PREFERRED_TWINS = {"json": "xml", "ru": "en", "de": "en"}  # WebNLG's releases come in two formats or languages.


def arrange(name: str, sources: Sequence[Source], is_readable: Callable[[Source], bool]) -> dict[str, list[Source]]:
    """Sort files into splits, by the name of a folder above them or else by a word in their own name."""
    by_root: dict[PurePosixPath, dict[str, list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source in sources:
        if place := _place(source.path):
            by_root[place[0]][place[1]].append(source)
    roots = [
        root
        for root, splits in by_root.items()
        if any(is_readable(source) for files in splits.values() for source in files)
    ]
    if not roots:
        return {UNSPLIT: list(sources)}
    roots = [root for root in roots if not _gives_way(root, roots)]
    if len(roots) > 1:
        choices = sorted(_root_name(by_root[root], root) for root in roots)
        raise PrinceError(f"{name}: holds several data sets. Name one of them: {', '.join(choices)}.")
    splits = by_root[roots[0]]
    return {split: splits[split] for split in ("train", "dev", "test") if split in splits}


def _root_name(splits: dict[str, list[Source]], root: PurePosixPath) -> str:
    """`root` as the user would type it."""
    source = next(iter(splits.values()))[0]
    return str(PurePath(source.name).parents[len(source.path.parts) - len(root.parts) - 1])


def _place(path: PurePosixPath) -> tuple[PurePosixPath, str] | None:
    """The folder in which the data set starts, and the split."""
    for depth, folder in enumerate(path.parts[:-1]):
        if folder.lower() in SPLIT_NAMES:
            return PurePosixPath(*path.parts[:depth]), SPLIT_NAMES[folder.lower()]
    for word in re.findall("[a-z]+", path.stem.lower()):
        if word in SPLIT_NAMES:
            # WebNLG's folders by number of triples are parts of one data set.
            return path.parents[1 if re.fullmatch(r"\dtriples", path.parent.name) else 0], SPLIT_NAMES[word]
    return None


def _gives_way(root: PurePosixPath, roots: Sequence[PurePosixPath]) -> bool:
    if root.name in _PREFERRED_TWINS and root.with_name(_PREFERRED_TWINS[root.name]) in roots:
        return True
    return any(parent in roots for parent in root.parents)


def is_twin(path: PurePosixPath, read: PurePosixPath) -> bool:
    """Whether `path` lies in the other format or language of the release that `read` belongs to."""
    twins = (folder for folder in path.parents if folder.name in _PREFERRED_TWINS)
    return any(folder.with_name(_PREFERRED_TWINS[folder.name]) in read.parents for folder in twins)
