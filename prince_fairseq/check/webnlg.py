"""How WebNLG spells values, after DBpedia's page titles and literals. The other rules see plain English only."""

import re

_LITERAL_SUFFIX = re.compile(r'(?<=")(?:@[a-zA-Z-]+|\^\^\S+)$')

# What a title adds to say what kind of thing it names. "Danish" is a whole mention of `Danish_language`.
KIND_NOUNS = frozenset("language people music cuisine architecture style movement group fc afc cf sc".split())  # noqa: SIM905
# A title gives a football club its legal form, which texts leave out.
CLUB_WORDS = frozenset(["calcio", "ac", "as", "ss", "sv", "fk", "ssd", "football"])
# The words that texts use for its fixed values.
SAME_WORDS = {
    "hardback": "hardcover",
    "softcover": "paperback",
    "died": "deceased",
    "dead": "deceased",
    "retirement": "retired",
}


def spaced(text: str) -> str:
    """`Ada_Lovelace` to `Ada Lovelace`. Offsets stay."""
    return text.replace("_", " ")


def without_suffix(value: str) -> str:
    """`"Paris"@fr` and `"12"^^xsd:integer` lose what follows the quotes."""
    return _LITERAL_SUFFIX.sub("", value)


def qualifier_start(title: str) -> int:
    """In `Abilene,_Texas`, what follows the comma only tells the place from its namesakes. -1 if there is none."""
    return title.find(",_")
