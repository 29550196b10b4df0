import random
import re

import pytest

from corpus.dumps import align, bracketed, page, records, shown, xml
from prince_preprocess._sentences import defect, split_sentences
from prince_preprocess._wikitext import Site, TooDeep, render

SITE = Site({})


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("[[Paris]] and [[New York City|the ''Big'' Apple]]", "⟦Paris⟧ and ⟦the Big Apple⟧"),
        ("[[bus]]es, [[Ada]]'s and [[cat]]<nowiki/>s", "⟦buses⟧, ⟦Ada⟧'s and ⟦cat⟧s"),
        ("[[река]]ми, [[Fu]]ße, [[東京]]は", "⟦реками⟧, ⟦Fuße⟧, ⟦東京⟧は"),
        ("😀 [[AT&amp;T]]&nbsp;&ndash; R&D [[Zürich| Züri ]] x", "😀 ⟦AT&T⟧ – R&D ⟦Züri⟧ x"),
        ("[[#History|above]] [[wikt:run|run]] [[:Category:Cats|cats]][[Category:Dogs]][[de:Hund]]", "above run cats"),
        ("[[CSI: Miami]] and [[Star Trek: Voyager|it]]", "⟦CSI: Miami⟧ and ⟦it⟧"),
        ("[[File:A.jpg|thumb|[[Ada]] in [[B|b]] [http://x.org y]]]Text [[C]].", "Text ⟦C⟧."),
        ('A<ref name="a/b" /> b<ref>[[X]] {{cite|x}}</ref> <!-- [[Y]] -->, c.<REF>z</REF>Next', "A b, c. Next"),
        ("One\n{|\n|\n{|\n| [[X]]\n|}\ncell\n|}\n* [[Y]]\n== H ==\n: z\n code\nTwo\nlines", "One¶Two lines"),
        ("One\n<!-- note -->\nparagraph", "One paragraph"),
        ("{{Infobox person\n| a = [[X]] {{b}}\n}}'''Ada''' is", "Ada is"),
        ("{{Some banner}}\n{{Some box\n| a = 1\n| b = 2\n}}Ada is", "Ada is"),
        ("The ''Titanic'''s end; '''''A''''' and ''''B''''", "The Titanic's end; A and 'B'"),
        ("See [https://example.org the site][https://example.org].", "See the site."),
        ("10<sup>6</sup> m<sup>−2</sup> H<sub>2</sub>O 4<sup>th</sup><br/>x", "10⁶ m⁻² H₂O 4th x"),
        ("<nowiki>[[no link]] {{x}}</nowiki>", "[[no link]] {{x}}"),
        ("{{convert|1200|km|mi}}, {{convert|1|mi}}, {{cvt|-5|C}}", "1,200 kilometres, 1 mile, −5 °C"),
        ("{{convert|3|to|5|ft|m}}, {{convert|6|ft|2|in|m}}", "3 to 5 feet, 6 feet 2 inches"),
        ("a {{convert|10|m|adj=on|sp=us}} wall, {{convert|2|e6acre}}", "a 10-meter wall, 2 million acres"),
        ("{{convert|3|mi|12|ch|km}}, {{convert|9|st|2|lb|5|oz|kg|1}}", "3 miles 12 chains, 9 stone 2 pounds 5 ounces"),
        ("a {{convert|6|ft|2|in|m|adj=on}} man, {{convert|2+1/2|x|4|in}}", "a 6-foot-2-inch man, 2 1/2 by 4 inches"),
        ("in <S>[[Bern]]</S> [[Thun]] <del class=a>twice</del><ins>once</ins> <strike>x</strike>.", "in ⟦Thun⟧ once."),
        ("won <span style='color:red; DISPLAY: none;'>0<span>[[0]]</span>0</span>7 <b>cups</b>", "won 7 cups"),
        ('a <span class="sortkey">Zed</span>b <i style="text-decoration:line-through">c</i> d', "a b d"),
        (
            "{{NOR}} and {{flag|SUI}} paid {{GBP|25000}} or {{€|3 million}}",
            "⟦Norway⟧ and ⟦Switzerland⟧ paid £25,000 or €3 million",
        ),
        ("{{lang|fr|[[Le Monde|le journal]]}} {{nowrap|1=a = b}} {{lang-de|Bund}}", "⟦le journal⟧ a = b German: Bund"),
        ("{{birth date|1950|3|1}}; {{Death date and age|2000|12|9|1950|3|1|df=y}}", "March 1, 1950; 9 December 2000"),
        ("{{As of|2010|5}}, {{as of|2011|lc=y}} {{circa|1200}}", "As of May 2010, as of 2011 c. 1200"),
        ("{{formatnum:12345}}{{snd}}{{frac|1|1|2}} {{USS|Hornet|CV-8|6}}", "12,345 – 1 1/2 ⟦USS Hornet⟧"),
        ("4{{frac|1|2}} or 4{{frac|2}} ({{frac|1|2}})", "4 1/2 or 4 1/2 (1/2)"),
        ("Ada ({{IPAc-en|a}} {{respell|AY}}; born 1950) and Bo ({{IPA-de|b}}) are", "Ada (born 1950) and Bo are"),
        ("'''Angola''' {{IPAc-en|a}}, a country{{citation needed|date=May}}.{{Odd note}}", "Angola, a country."),
    ],
)
def test_markup_becomes_text_with_exact_spans(wikitext, expected):
    assert "¶".join(bracketed(text, spans) for text, spans, _ in render(wikitext, SITE)) == expected


def test_titles_are_normalised():
    [passage] = render("[[new_york  city#History|a]] [[ caf%C3%A9 ]] [[AT&amp;T]] [[:éclair]] [[ß]]", SITE)
    assert [span.title for span in passage.spans] == ["New york city", "Café", "AT&T", "Éclair", "ß"]


def test_a_hole_costs_only_its_own_sentence_and_is_counted_by_template(tmp_path):
    text = (
        "It is old. It is {{Mystery_size|3}} long. {{mystery size}} came next. It weighs {{convert|3|zorks}}. "
        "Then <math>x</math> holds. It runs\n{{wrapped}}\nNorth. It ends {{open here. It is new. "
        "It is {{sfrac|a + b|2}} wide."
    )
    counts = align(tmp_path, xml([page("A", text)]))
    assert shown(tmp_path / "out") == ["It is old.", "It is new."]
    assert counts["unknown_templates"] == {"mystery size": 2, "convert": 1, "wrapped": 1, "sfrac": 1}
    assert counts["dropped_sentences"] == {"unknown template": 5, "formula or picture": 1, "markup left": 1}


def test_no_sentence_ends_inside_a_mention(tmp_path):
    align(
        tmp_path,
        xml([page("A", "She saw [[Stop! Or My Mom Will Shoot]] in [[St. Louis]]. [[Bo]] saw [[X|It. The End]].")]),
    )
    assert shown(tmp_path / "out") == [
        "She saw ⟦Stop! Or My Mom Will Shoot⟧ in ⟦St. Louis⟧.",
        "⟦Bo⟧ saw ⟦It. The End⟧.",
    ]


@pytest.mark.parametrize(
    "wikitext",
    [
        "It is told in para. 12 of the act, on fol. 3 and in pt. 2 of it.",
        "It holds approx. 90 cows, as in Vol. IV of the survey.",
        "He served under Bvt. Gen. Lowe among the Rana spp. frogs.",
        "She joined [[Wham!]] in 1984.¶Then she left [[Wham!]]¶She went home.",
        "The [[Yahoo!]] Board met [[Acme Ltd.]] 4 times.",
        "They staged ''Oklahoma!'' (1943) and ''[[Why Not?]]'' (1950).",
        '"Who goes there?" [[Ada]] called.¶"Halt!" Bo cried.',
        'When he cried "Halt!" Bo stopped.',
        'Ada asked, "Who goes there?"¶[[Bo]] stayed quiet.',
        "It has three parts: (1) a head, (2) a body and (3) a tail.",
        "They left in the spring.¶400 stayed.¶[[bus]]es ran.¶(Some came back.)",
    ],
)
def test_a_sentence_ends_only_where_a_reader_ends_it(wikitext):
    [passage] = render(wikitext.replace("¶", " "), SITE)
    expected = re.sub(r"\[\[|\]\]|''", "", wikitext).split("¶")
    assert [sentence.text for sentence in split_sentences(passage, "en")] == expected


def test_what_cannot_be_made_whole_is_dropped_and_counted(tmp_path):
    text = (
        'It runs {{convert|2|mi|4|zorks|km}} north.\n\nIt won <span style="display:none">07 cups.\n\nIt was <s>a b.'
        '\n\nHe said "it is over.\n\nIt is a 7" disc.'
    )
    counts = align(tmp_path, xml([page("A", text)]))
    assert shown(tmp_path / "out") == ['It is a 7" disc.']
    assert counts["dropped_sentences"] == {"unknown template": 2, "markup left": 1, "part of a quotation": 1}


def test_a_very_long_paragraph_is_split_like_a_short_one():
    sentences = [f"Dr. Ada met [[Bo {number}]] in St. Louis." for number in range(2000)]
    [passage] = render(" ".join(sentences), SITE)
    split = [bracketed(text, spans) for text, spans, _ in split_sentences(passage, "en")]
    assert split == [sentence.replace("[[", "⟦").replace("]]", "⟧") for sentence in sentences]


def test_repeats_of_the_subject_and_of_earlier_links_are_marked(tmp_path):
    text = (
        "'''Ada King''' left Paris for [[London]] and [[Peace|this]]. King liked London, not Londoners, and this too. "
        "Later [[Paris]] beat Paris.\n[[Category:1815 births]]"
    )
    align(tmp_path, xml([page("Ada King (writer)", text)]), mark_repeats=True)
    assert shown(tmp_path / "out") == [
        "⟦Ada King⟧ left Paris for ⟦London⟧ and ⟦this⟧.",
        "⟦King⟧ liked ⟦London⟧, not Londoners, and this too.",
        "Later ⟦Paris⟧ beat ⟦Paris⟧.",
    ]
    assert [entity["title"] for entity in records(tmp_path / "out")[1]["entities"]] == ["Ada King (writer)", "London"]


def test_pages_past_the_limits_are_skipped_and_counted(tmp_path):
    pages = [page("Deep", "{{a|" * 41 + "}}" * 41), page("Long", "a " * 2_000_001), page("Fine", "It is fine.")]
    counts = align(tmp_path, xml(pages))
    assert shown(tmp_path / "out") == ["It is fine."]
    assert counts["skipped_pages"] == {"longer than 4,000,000 characters": 1, "more than 40 templates open at once": 1}


DEBRIS = [
    *(
        "[[",
        "]]",
        "[",
        "]",
        "{{",
        "}}",
        "{|",
        "|}",
        "|",
        "=",
        "''",
        "'''",
        "\n",
        "\n\n",
        "\n*",
        " ",
        " ",
        " ",
        ". ",
        ", ",
    ),
    *(
        "(",
        ")",
        ";",
        '"',
        "<ref>",
        "</ref>",
        "<ref/>",
        "<!--",
        "-->",
        "<nowiki>",
        "</nowiki>",
        "<sup>",
        "</sup>",
        "<b ",
        ">",
    ),
    *(
        "{{nowrap|",
        "{{convert|1|",
        "{{lang|x|",
        "{{IPA|a}}",
        "{{cn}}",
        "{{odd one}}",
        "{{as of|",
        "{{val|",
        "{{USS|",
        "{{ill|",
    ),
    *(
        "[[File:a|",
        "[http://a.b ",
        "&amp;",
        "&#1;",
        "&#8;",
        "&#10;",
        "&nbsp;",
        "Word",
        "The",
        "é",
        "😀",
        "\u200b",
        "1950",
        "²",
    ),
]


def test_fuzzing_finds_no_crash_and_no_span_out_of_place():
    """Each planted link has a label that spells its own target, so a span that has slipped shows."""
    rng = random.Random(1)
    checked = 0
    for _ in range(6000):
        parts = [f"[[T{n}|«{n}é😀»]]" if rng.random() < 0.2 else rng.choice(DEBRIS) for n in range(rng.randrange(60))]
        try:
            passages = render("".join(parts), SITE)
        except TooDeep:
            continue
        for sentence in (sentence for passage in passages for sentence in split_sentences(passage, "en")):
            if not sentence.holes and not defect(sentence):
                assert not re.search(r"[\x00-\x1f]|\[\[|\{\{|<ref|  ", sentence.text)
            previous_end = 0
            for start, end, title, _ in sentence.spans:
                mention = sentence.text[start:end]
                assert previous_end <= start < end <= len(sentence.text) and mention == mention.strip()
                previous_end = end
                if re.fullmatch("T[0-9]+", title):
                    assert re.fullmatch(f"«{title[1:]}é😀»[a-zé]*", mention), "".join(parts)
                    checked += 1
    assert checked > 10_000


@pytest.mark.parametrize("call", ["{{ill|", "{{USS|", "{{ship|HMS|a|"])
def test_nested_link_templates_do_not_multiply_the_text(call):
    wikitext = f"A {call * 16}b{'}}' * 16}."
    [passage] = render(wikitext, SITE)
    assert passage.holes and len(passage.text) < len(wikitext)
