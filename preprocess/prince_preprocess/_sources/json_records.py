"""The kinds of JSON record that mark spans, told apart by their keys."""

import html
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from prince_fairseq.errors import PrinceError
from prince_fairseq.facts.wikitext.titles import decode_entities
from prince_preprocess._records import QID, Counts, Span, check_characters, parse_corpus_record, stable_key, tidy_spans
from prince_preprocess._sentences import Passage
from prince_preprocess._sources.detokenize import detokenize
from prince_preprocess._sources.shards import Document
from prince_preprocess._wikitext import Site

_ANCHOR = re.compile(r'<a href="([^"<>]*)">([^<>]*)</a>([a-z]*)')
_SITE = Site({})


def to_document(record: Any, place: str, counts: Counts) -> Document:
    keys = record.keys() if isinstance(record, dict) else set()
    if "entities" in keys:
        article, text, spans = parse_corpus_record(record, place, counts)
        document = Document(article, [Passage(text, spans)], is_split=True)
    elif keys >= {"text", "kblinks"}:
        document = _checked(_kgtext, "KGText", record, place, counts)
    elif keys >= {"sents", "vertexSet"}:
        document = _checked(_docred, "DocRED", record, place, counts)
    elif keys >= {"title", "text"}:
        document = _checked(_extracted_article, "WikiExtractor or HotpotQA", record, place, counts)
    else:
        raise PrinceError(
            f'{place}: not a record that marks spans. Give "text" and "entities", or a record of KGText, DocRED, '
            "WikiExtractor or HotpotQA."
        )
    for passage in document.passages:
        labels = (f"{span.title}{span.qid}" for span in passage.spans)
        check_characters("".join([document.article, passage.text, *labels]), place)
    return document


def _checked(
    read: Callable[[dict[str, Any], Counts], Document], kind: str, record: dict[str, Any], place: str, counts: Counts
) -> Document:
    try:
        return read(record, counts)
    except (TypeError, KeyError, AttributeError, ValueError) as error:
        cause = error if type(error) is ValueError else "a field is missing or of the wrong type"
        raise PrinceError(f"{place}: not a valid {kind} record ({cause}). Mend it there.") from error


def _article(record: dict[str, Any]) -> str:
    return str(record.get("title") or f"#{stable_key(str(record)):016x}")


def _tokens(value: Any) -> list[str]:
    if not isinstance(value, list):
        raise TypeError
    return value


def _kgtext(record: dict[str, Any], counts: Counts) -> Document:
    words, links = _tokens(record["text"]), _tokens(record["kblinks"])
    if len(words) != len(links):
        raise ValueError(f'{len(words)} words in "text" but {len(links)} in "kblinks"')
    spans = [Span(at, at + 1, qid=link if QID.fullmatch(link) else None) for at, link in enumerate(links) if link]
    return Document(_article(record), [detokenize(words, spans, counts)], is_split=True)


def _docred(record: dict[str, Any], counts: Counts) -> Document:
    sentences = [_tokens(tokens) for tokens in record["sents"]]
    spans: list[list[Span]] = [[] for _ in sentences]
    for mention in (mention for entity in record["vertexSet"] for mention in entity):
        index, (start, end) = mention["sent_id"], mention["pos"]
        if not (0 <= index < len(sentences) and 0 <= start < end <= len(sentences[index])):
            raise ValueError(f"the span [{start}, {end}) is outside sentence {index}")
        spans[index].append(Span(start, end))
    return Document(_article(record), list(map(partial(detokenize, counts=counts), sentences, spans)), is_split=True)


def _extracted_article(record: dict[str, Any], counts: Counts) -> Document:
    """WikiExtractor's text is one string. HotpotQA's is a list of sentences, or a list of such lists."""
    text = record.get("text_with_links", record["text"])
    if isinstance(text, str):
        paragraphs = (html.unescape(text) if "&lt;a href=" in text else text).split("\n")
    else:
        nested = text if text and isinstance(text[0], list) else [text]
        paragraphs = [" ".join(sentences) for sentences in nested]
    passages = [_linked_passage(" ".join(paragraph.split()), counts) for paragraph in paragraphs if paragraph.strip()]
    return Document(_article(record), passages, is_from_markup=True)


def _linked_passage(paragraph: str, counts: Counts) -> Passage:
    parts = _ANCHOR.split(paragraph)
    pieces, spans = [decode_entities(parts[0])], []
    length = len(pieces[0])
    for index in range(1, len(parts), 4):
        target, label, trail, following = parts[index : index + 4]
        mention, following = decode_entities(label) + trail, decode_entities(following)
        target = re.sub("%3A", ":", target, flags=re.IGNORECASE)
        if not target.startswith(("http:", "https:", "//")) and (title := _SITE.article_title(target)):
            spans.append(Span(length, length + len(mention), title))
        pieces += mention, following
        length += len(mention) + len(following)
    text = "".join(pieces)
    return Passage(text, tidy_spans(text, spans, counts))
