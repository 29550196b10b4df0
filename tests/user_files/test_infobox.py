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
        ("{{film date|1942|11|26|New York}}", "26 November 1942 (New York)"),
        ("{{marriage|Pierre|1895|reason=div.}}", "Pierre (married 1895, divorced)"),
        ("{{marriage|Pierre|end=d.}}", "Pierre (ended by death)"),
        ("{{convert|3|e9cuft}}", "3 billion cu ft"),
        ("{{convert|3|kcal}}", "3 kcal"),
        ("{{convert|3|PD/acre}}", None),
        ("{{Start date|year=1903|month=12}}", "December 1903"),
        ("{{birth-date and age|7 May 1950}}", "7 May 1950"),
        ("{{birth date|7|5|1950}}", None),
        ("{{age|1876|2|21|1956|2|2}}", "79"),
        ("{{age|1876|2|21}}", None),
        ("{{EUR|1500000}}", "€1,500,000"),
        ("{{height|ft=5|in=11}}", "5 ft 11 in"),
        ("{{duration|h=1|m=2|s=3}}", "1:02:03"),
        ("{{coord|8|5|30|S|70|1|2|W|type:city|display=inline}}", "8°5′30″S 70°1′2″W"),
        ("{{coord|-8.5|70.25}}", "8.5°S 70.25°E"),
        ("{{flagicon|NOR}} [[File:a.svg|20px]] {{flagcountry|NOR}}", "Norway"),
        ("{{lang-la|Lux}} of {{USS|Hornet|CV-8|6}}", "Latin: Lux of USS Hornet"),
        ("<span style='display:none'>04</span>4", "4"),
        ("#1 hit", "#1 hit"),
        ("2<math>x</math>", None),
        ("U.S.{{unheard of}}", None),
        ("<blink>red</blink>", None),
        ("<del>old</del> new", "new"),
    ],
)
def test_a_value_is_whole_or_left_out(read, wikitext, shown):
    ((_, triples, _),) = read("t", f"{{{{Infobox thing|name=It|size={wikitext}|kind=toy}}}}")
    assert [triple[2] for triple in triples] == (["toy"] if shown is None else [shown, "toy"])


@pytest.mark.parametrize(
    ("wikitext", "items"),
    [
        ("{{film date|1942|11|26|Rome|1943|1}}", ["26 November 1942 (Rome)", "January 1943"]),
        ("{{cslist|oats|[[Rye|rye]]}}", ["oats", "rye"]),
        ("{{SWE}}{{br}}{{GER}}{{·}}Rome", ["Sweden", "Germany", "Rome"]),
        ("<ul><li>oats</li><li>rye</li></ul>", ["oats", "rye"]),
        ("Allies:<br>Rome\n----\nSee text", ["Allies: Rome"]),
    ],
)
def test_a_list_gives_a_fact_for_each_item(read, wikitext, items):
    ((_, triples, _),) = read("t", f"{{{{Infobox thing|name=It|size={wikitext}}}}}")
    assert [triple[2] for triple in triples] == items


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("{{Infobox noble|title=Duke of Aar|seat=Thun}}'''[[Ada]] {{nowrap|Lane}}''' was", "Ada Lane"),
        ("{{Infobox book|title=Rain|seat=Thun}}'''Rain, a Tale''' is", "Rain"),
        ("{{Infobox person|name=The Right Honourable<br/>Ada Lane|seat=Thun}}'''Ada Lane'''", "Ada Lane"),
        ("{{Infobox school|name=College of<br>Aar|seat=Thun}}", "College of Aar"),
        ("{{Infobox person|name=Ada<sup>a</sup>{{efn|So signed.}}|seat=Thun}}", "Ada"),
        ("{{Infobox ice rink|rink_name=Oval|former_name=Ring|seat=Thun}}", "Oval"),
        (":For the town see '''Aar'''.\n''Not '''Bo'''.''\nThe '''Aare''' is\n{{Infobox river|seat=Thun}}", "Aare"),
        ("{{Infobox river|name={{PAGENAME}}|seat=Thun}}[[File:a.png|'''Map''']]\n'''''Aare''''' is", "Aare"),
        ("<!-- {{Infobox old|name=No}} -->{{Speciesbox|taxon=Rana alba|seat=Thun}}", "Rana alba"),
    ],
)
def test_the_subject_is_what_the_box_is_about(read, text, subject):
    ((_, triples, _),) = read("t.wiki", text)
    assert triples[-1] == (subject, "seat", "Thun")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{Infobox officeholder|title=Mayor|party=Green}}", "has no 'name' field"),
        (
            "<!--\n\n-->\n{{Infobox river|name={{unheard of}}|mouth=Rhine}}",
            "line 4: this infobox's 'name' field shows no",
        ),
        ("{{Infobox river|name=Aare|a=" + "{{b|" * 50 + "}}" * 51, "nested too deeply"),
    ],
)
def test_a_subject_is_not_guessed(refused, text, message):
    assert message in refused("t.wiki", text)


def test_a_label_names_the_field_that_it_goes_with(read):
    fields = (
        "leader_title2=[[Reeve]]|leader_name2=Ada<br>Bo|leader_title3=Clerk|leader_name3=|subdivision_type=Canton"
        "|subdivision_name=Bern|blank1_name_sec2=Soil:|blank1_info_sec2=Clay|label4=Bells|data4=3|record_label=Aar"
    )
    ((_, triples, _),) = read("t", f"{{{{Infobox town|name=Thun|{fields}}}}}")
    assert [" ".join(triple[1:]) for triple in triples] == [
        *("Reeve Ada", "Reeve Bo", "Canton Bern", "Soil Clay", "Bells 3", "record_label Aar")
    ]


def test_a_field_that_only_sounds_like_layout_is_a_fact(read, warned):
    fields = "alt_name=Rom|alt=A hill|signature_size=9px|signature_dish=Pasta|module={{Infobox port|berths=2}}"
    fields += "|shield_size=80|width=20 px|collapsible=yes|latd=41|fleet_size=80|border=Tiber"
    ((_, triples, _),) = read("t", f"{{{{Infobox city|name=Rome|{fields}}}}}")
    assert [triple[1] for triple in triples] == ["alt_name", "signature_dish", "fleet_size", "border"]
    assert "'module'" in warned[0]
