import pytest

ARTICLE = """\
{{Short description|Physicist}}
{{Infobox scientist
| name = Marie Curie<!-- as signed -->
| image = Curie.jpg
| caption = In 1920
| birth_date = {{Birth date|df=yes|1867|11|07}}
| birth_place = [[Warsaw]],<br />[[Congress Poland|Poland]]<ref name="a">{{cite web|title=x}}</ref>
| death_date = {{Death date and age|1934|7|4|1867|11|7}}
| fields = {{hlist|[[Physics]]|''Chemistry''}}
| known_for = {{plainlist|
* [[Polonium]]
* Radium&nbsp;research{{efn|A note.}}
}}
| height = {{convert|155|cm|in}}
| spouse = {{marriage|[[Pierre Curie]]|1895|1906|end=died}}
| awards = Nobel Prize {{unheard of|1903}}
| children =
}}
'''Marie Curie''' was a physicist.
"""


def test_an_infobox_gives_what_a_reader_sees(read, warned):
    ((_, triples, _),) = read("t.txt", ARTICLE)
    assert {subject for subject, _, _ in triples} == {"Marie Curie"}
    assert [triple[1:] for triple in triples] == [
        ("birth_date", "7 November 1867"),
        ("birth_place", "Warsaw, Poland"),
        ("death_date", "4 July 1934"),
        ("fields", "Physics"),
        ("fields", "Chemistry"),
        ("known_for", "Polonium"),
        ("known_for", "Radium research"),
        ("height", "155 cm"),
        ("spouse", "Pierre Curie (married 1895–1906)"),
    ]
    assert "'awards'" in warned[0] and "unheard of" in warned[0]


def test_the_naming_field_can_be_chosen(read, refused):
    text = "\n{{infobox element|label=Neon|number=10}}"
    assert "line 2" in refused("t", text) and "--subject" in refused("t", text)
    assert read("t", text, subject="Label") == [("1", [("Neon", "number", "10")], [])]


def test_the_articles_bold_name_stands_in_and_raised_text_stays_apart(read):
    text = "{{Infobox sea|area=10<sup>6</sup> km<sup>2</sup>|speech=Arabic<sup>a</sup>}}\nThe '''Sea'''"
    assert read("t", text)[0][1] == [("Sea", "area", "10⁶ km²"), ("Sea", "speech", "Arabic")]


def test_an_unclosed_infobox_names_its_line(refused):
    assert "line 2: this infobox is never closed" in refused("t.wiki", "Text\n{{Infobox river\n| name = Nile\n")


@pytest.mark.parametrize(
    ("wikitext", "shown"),
    [
        ("{{convert|7|lb|8|oz|kg}}", "7 lb 8 oz"),
        ("{{convert|10|x|20|x|30|cm}}", "10 x 20 x 30 cm"),
        ("{{convert|10|to(-)|20|km|0}}", "10 to 20 km"),
        ("{{convert|10|km|0|abbr=on}}", "10 km"),
        ("{{convert|10|km|mi|1}}", "10 km"),
        ("{{convert|10|or|12}}", None),
        ("{{marriage|Pierre||1906|end=died}}", "Pierre (married until 1906)"),
        ("{{circa|1900|1910}}", "c. 1900 – c. 1910"),
        ("{{film date|1942|11|26|New York}}", "26 November 1942"),
        ("{{film date|1942|11|26|New York|1943|1|23}}", None),
        ("<del>old</del> new", "new"),
    ],
)
def test_a_value_is_whole_or_left_out(read, wikitext, shown):
    ((_, triples, _),) = read("t", f"{{{{Infobox thing|name=It|size={wikitext}|kind=toy}}}}")
    assert [triple[2] for triple in triples] == [shown, "toy"][shown is None :]


def test_a_field_that_only_sounds_like_layout_is_a_fact(read, warned):
    fields = "alt_name=Rom|alt=A hill|signature_size=9px|signature_dish=Pasta|module={{Infobox port|berths=2}}"
    ((_, triples, _),) = read("t", f"{{{{Infobox city|name=Rome|{fields}}}}}")
    assert triples == [("Rome", "alt_name", "Rom"), ("Rome", "signature_dish", "Pasta")]
    assert "'module'" in warned[0]
