"""Identifiers, symbols, signs, eras, units and times. The records are model-written."""

import random
import sys

import pytest

from prince_fairseq.check.checker import check_text
from prince_fairseq.check.fits import TokenIndex, bare_fit
from prince_fairseq.check.tokens import tokenize
from prince_fairseq.facts.records import Triple
from prince_fairseq.facts.templates import plain_sentence

# A property, its value, then wordings that are right, and wordings that are wrong.
RECORDS = """
departure | 21:05 | 9:05 pm; 9.05PM; 9:05 p.m.; 21:05:00; 9:05 in the evening | 9:05 am; 9:05; 21:50; 21 and 5
opens | 08:00 | 8 am; 8:00; eight o'clock; 8 in the morning | 8 pm; 8:30 am; 18:00
closes | 6:30 PM | 18:30; half past six in the evening; 6:30pm | 6:30 am; 06:30; half past seven pm
cutoff | 00:15 | 12:15 am | 12:15 pm; 12:15
lunch | 12:00 | noon; 12 pm | midnight; 12 am
hours | 09:00-17:30 | 9 am to 5:30 pm; 9–5:30 pm | 9:30 am to 5 pm; 5:30 pm to 9 am; 9 pm to 5:30 pm
dinner | 19:00–22:00 | 7 to 10 pm | 7 to 10 am
sent | 2031-04-09T16:20:00Z | 9 April 2031 at 4:20 pm; 16:20 April 9, 2031 | 9 April 2031 at 4:20 am; 9 April 2031
length | 4:07 | 4 minutes and 7 seconds; 04:07 | 7 minutes and 4 seconds; 4:17
result | -CA$8,400 | -$8,400; $-8400; minus 8,400 Canadian dollars; a loss of $8,400 | $8,400; -US$8,400; -€8,400
balance | -730 | -₩730; −CHF 730 *; a deficit of 730; minus seven hundred and thirty | ₩730; 730
net profit | 910 | £910; 910 euros | a loss of £910; -£910
net loss | 910 | a loss of £910 | a loss of £190
margin | 5%-8% | 5 to 8 percent; between 5% and 8% | 5 to 8; 5 to 8 percentage points
elevation | 61 | 61 m above sea level | 61 metres below sea level; 61 ft below mean sea-level
depth | 61 | 61 metres below sea level | 16 metres below sea level
low | -12 °C | 12 degrees below zero; minus 12 degrees Celsius; -12°C | 12 °C; -12 °F; -12 degrees Fahrenheit
zone | UTC-3 | UTC−3 | UTC+3
built | 212 BC | 212 BCE; 212 B.C.; 212–190 BC * | 212; 212 AD; AD 212
built | AD 79 | 79 CE; 79 AD; 79 | 79 BC
built | 79 | AD 79 | 79 BCE
fell | 2 August 216 BC | August 2, 216 BCE | 2 August 216; 2 August 216 AD
weight | 14 kg | 14 kilograms; 14kg; fourteen kilos; 14 KG | 14 g; 14 pounds; 14 lbs; 14
weight (kg) | 14 | 14 kilograms; a weight in kg of 14 | 14 lb; 14 tonnes
heightInMetres | 14 | 14 m | 14 feet; 14 cm
temperature min | 14 | 14 degrees | 41 degrees
area | "7.5"(squareKilometres) | 7.5 km²; 7.5 sq km; 7.5 | 7.5 square miles; 7.5 m2; 7.5 hectares
speed | 90 km/h | 90 kph; 90 kilometres per hour; 90 kilometers an hour | 90 mph; 90 km/s
storage | 64 GB | 64 gigabytes; 64gb | 64 MB; 64 Gb; 64 TB
output | 3 MW | 3 megawatts | 3 mW; 3 kW
term | 18 months | an 18-month term | 18 weeks; 18 years
fee | €45 | 45 euros; EUR 45; 45 €; €45.00 | $45; £45; 45; 45 dollars
fee | 45 USD | $45; US$45; 45 US dollars | A$45; €45
price_gbp | 45 | £45; 45 pounds; GBP 45 | $45
rent | $900/month | $900 a month; 900 dollars per month | $900 a week; $900 per year
revenue | $2.4M | $2.4 million; 2,400,000 dollars; $2.4m | $2.4B; $2.4k; $2.4
revenue ($m) | 31 | $31m; $31 million | $31bn
prices | $$ | $$ | $$$; $
age | 16+ | 16 and over; at least 16; 16 plus | 16; under 16
error | <2% | less than 2%; under 2 percent | 2%; >2%; more than 2%
version | 2.20.1 | v2.20.1; version 2.20.1 | 2.2.1; 2.20; 2.20.10; 22.0.1
version | 4.10 | 4.10; V4.10 | 4.1; 4.10.2; 4.100
firmware | 1.2.10 | 1.2.10 | 2.1.10
needs | Ruby 3.10 | Ruby 3.10 | Ruby 3.1
ratio | 3.10 | 3.1 | 3.01
host | 10.0.0.12 | 10.0.0.12 | 10.0.0.120; 10.0.1.2
zip | 04105 | 04105 | 4105; 004105
stock | 4105 | 4,105; 4 105 | 04105; 41-05
order id | 5500000 | 5500000 | 5500001
part | KX-41-B7 | KX-41-B7; kx 41 b7; KX41B7 | KX-7-B41; KX-4-1B7; KX-41-B7-S; KX-41; AKX-41-B7
coupon code | SPRING | spring | SPRINT
room number | 214 | room 214 | 214B; 241
phone | 555-0142 | 555 0142; 5550142 | 555-142; 0142-555
contact | ida@orrin.example | ida@orrin.example | ida@orrin.test; jo.ida@orrin.example; ida@orrin.example.org
language | F# | F#; F sharp | F; F++; C#
language | C | C | C++; C#
grade | BBB- | BBB-; BBB minus; BBB− | BBB; BBB+
blood | O+ | O positive; O+ | O-; O negative; O
channel | Orrin+ | Orrin Plus | Orrin
address | 8 Larch Drive | 8 Larch Dr.; 8 Larch Dr | 8 Larch Rd
address | 8 Quay St | 8 Quay Street | 8 Quay Lane
address | 8 Quay Boulevard | 8 Quay Blvd. | 80 Quay Blvd.
flow | 12 L/min | 12 litres a minute; a flow per minute of 12 L | 12 L; 12 litres an hour
tank | 12 L | 12 litres | 12 L/min; 12 litres per day; 12 litres daily
price | £70 | £70; £70 a head; £70 a year ago; £70/€80 * | £70/week; £70 a year
price | £70/week | £70 weekly; a weekly price of £70 | £70; £70 monthly; a monthly price of £70
price | £70-90/week | £70 to £90 a week; 70 to 90 pounds per week | £70 to £90; £70-90 a day
price | 70-90 GBP/week | £70 to £90 a week | £70 to £90
weekly_cost | £70 | £70 a week; £70 | £70 a month
cost per day | £70 | £70/day | £70/hour
annualCostGbp | 70 | £70 a year; £70 per annum | £70 a week
stipend | £70 | £70 a week; £70 per month | £70/kg
Flow (L/min) | 12 | 12 L/min | 12 L
Length (km) | 12 | 12 km | 12 km/h; 12 mph
screen | 800x600 | 800×600; 800 × 600; 800 by 600; 800X600 | 600×800; 800×60
size | 3×4 m | 3x4 m; 3 by 4 metres | 3×4 cm; 3×5 m
size | 3 m × 4 m | 3 m by 4 m; 3 m x 4 m | 3 m by 5 m
seen | 2029-11-02T07:45:00Z | 2 November 2029 at 07:45 UTC; 7:45 GMT, 2 Nov 2029 | 2 November 2029 at 07:54 UTC
seen | 2029-11-02T07:45:00+00:00 | 2 November 2029 at 07:45 UTC | 3 November 2029 at 07:45 UTC
seen | 2029-11-02T07:45:00 | 2 November 2029 at 07:45 UTC * | 2 November 2029 at 19:45
bore | 5/8 inch | 5/8 inches; a 5/8-inch bore | 8/5 inch
rating | 4/5 stars | 4 out of 5 stars | 5/4 stars
span | 7 m | 7 m and a half-built pier | 7¼ m; 7 ½ m; seven and a half metres; 7 and three quarters m
span | 7.5 m | 7½ m; 7 1/2 m; seven and a half metres | 7¾ m
span | 7½ m | 7.5 m; 7 and a half m | 7 m; 712 m
visitors | 2500000 | two and a half million; 25 lakh | two and a half; 25 crore
grant | ₹12 | 12 rupees | ₹12 lakh; ₹12 crores; ₹12 Cr
grant (crore) | 12 | ₹12 crore | ₹12 lakh
model | Orrin T40 | Orrin T40 plus a case; Orrin T40s; an Orrin T40-based kit | Orrin T40+; Orrin T40 Plus; Orrin T40e
model | Orrin T40+ | Orrin T40+ | Orrin T40
needs | 5.22.0 | 5.22.0; 5.22.0-based tools | 5.22.0-rc1; 5.22.0 beta; 5.22.0.dev
version | 5.22.0-rc1 | 5.22.0-rc1; 5.22.0 RC1 | 5.22.0; 5.22.0-beta1
version | 5.20 | version 5.20 | 5.20.x; 5.20-alpha
ticket | QR-77 | QR-77; QR-77-related work | QR-77-b
built | 6th century BC | the sixth century BCE; a 6th-century BC wall | the 6th century; the 6th century AD; 6 BC
built | 6th century | the 6th century AD | the 6th century BC
link | 40 Gbps | 40 gbps; 40 GBPS; 40 Gbit/s | 40 GBps
clock | 16 MHz | 16 mhz; 16 Mhz; 16 megahertz | 16 mHz
clock | 16 mhz | 16 MHz | 16 kHz
pulse | 9 mJ | 9mJ | 9 MJ
shunt | 9 MΩ | 9MΩ | 9 mΩ
salt_mg | 9 | 9 mg; 9 MG | 9 Mg
"""


def cases(column):
    for line in RECORDS.strip().splitlines():
        name, value, *wordings = line.split(" | ")
        yield from ((name, value, wording) for wording in wordings[column].split("; "))


def findings(name, value, wording, **options):
    return check_text([Triple("Zeta", name, value)], f"Zeta gives {wording} now.", **options)


@pytest.mark.parametrize(("name", "value", "wording"), list(cases(0)))
def test_a_right_wording_passes_a_strict_check(name, value, wording):
    found = findings(name, value, wording.removesuffix(" *"), strict=True)
    assert not found.missing
    assert bool(found.unsupported) == wording.endswith(" *")  # Those add something that the fact does not say.


@pytest.mark.parametrize(("name", "value", "wording"), list(cases(1)))
def test_a_wrong_wording_is_found_without_a_strict_check(name, value, wording):
    assert findings(name, value, wording).count
    assert findings(name, value, wording, strict=True).missing == (value,)


@pytest.mark.parametrize(
    ("name", "bare", "whole"),
    [
        ("Fare (GBP)", "Zeta charges 62.", "Zeta's fare in pounds is 62."),
        ("depth_cm", "Zeta is 62 deep. Its cm scale is worn.", "The depth (cm) of Zeta is 62."),
        ("Share (%)", "Zeta holds 62.", "Zeta's share, in percent, is 62."),
        ("Lap time (s)", "Zeta's lap took 62.", "Zeta's lap took 62 whole seconds."),
    ],
)
def test_a_number_without_its_headers_unit_is_approximate(name, bare, whole):
    facts = [Triple("Zeta", name, "62")]
    assert (check_text(facts, bare).approximate, check_text(facts, bare).count) == (("62",), 0)
    assert check_text(facts, bare, strict=True).missing == ("62",)
    assert not check_text(facts, whole, strict=True).count
    assert not check_text(facts, plain_sentence(facts[0]), strict=True).count


@pytest.mark.parametrize("value", ["9 Mg", "9 mJ", "9 MΩ", "9 mΩ", "9 kBps"])
@pytest.mark.parametrize("recase", [str.lower, str.upper])
def test_a_text_in_one_case_keeps_its_units(value, recase):
    assert not check_text([Triple("Zeta", "has", value)], recase(f"Zeta has {value}."), strict=True).count


def test_an_age_needs_no_years():
    assert not check_text([Triple("Zeta", "age_years", "62")], "Zeta is aged 62.", strict=True).count


def test_a_rate_belongs_to_one_number_or_is_a_fact_of_its_own():
    facts = [Triple("Zeta", "start", "2 ml/kg"), Triple("Zeta", "limit", "6 ml/kg")]
    assert check_text(facts, "Zeta starts at 2 ml/kg, with a limit of 6 ml.").missing == ("6 ml/kg",)
    facts = [Triple("Zeta", "price", "£8"), Triple("Zeta", "period", "week")]
    assert not check_text(facts, "Zeta costs £8 a week.", strict=True).count


def test_a_sign_or_an_era_belongs_to_one_number():
    facts = [Triple("Zeta", "floor", "-40"), Triple("Zeta", "low", "-9")]
    assert check_text(facts, "Zeta is 40 m below sea level, with a low of 9.").missing == ("-9",)
    facts = [Triple("Zeta", "start", "30 BC"), Triple("Zeta", "end", "12")]
    assert check_text(facts, "Zeta ran from 30 BC to 12 BC.").missing == ("12",)
    assert not check_text(facts, "Zeta ran from 30 BC to AD 12.").count


def test_a_figure_told_rightly_and_again_wrongly_is_unsupported():
    assert check_text([Triple("Zeta", "fee", "€45")], "Zeta costs €45, which is $45.").unsupported == ("45",)


def test_a_currency_in_a_fact_of_its_own_is_told_by_its_sign():
    facts = [Triple("Zeta", "fee", "45"), Triple("Zeta", "currency", "EUR")]
    assert not check_text(facts, "Zeta costs €45.", strict=True).count
    assert check_text(facts, "Zeta costs $45.").missing == ("EUR",)


def test_a_character_lost_in_decoding_is_a_finding_unless_the_facts_lost_it():
    assert check_text([Triple("Zeta", "city", "Oslo")], "Zeta \ufffd\ufffd Oslo.").unsupported == ("\ufffd\ufffd",)
    assert not check_text([Triple("Zeta", "city", "Troms\ufffd")], "Zeta is in Troms\ufffd.").count


def test_the_index_offers_every_token_that_fits():
    draw = random.Random(1)
    words = ["".join(draw.choices("abcdefgh", k=draw.randint(3, 12))) for _ in range(60)]
    slips = [word[:cut] + draw.choice(["", "x", "xy"]) + word[cut + 1 :] for word in words for cut in (1, 5, 11)]
    numbers = [f"{draw.uniform(-30, 30):.{draw.randint(0, 3)}f}" for _ in range(100)]
    tokens = tokenize(
        ", ".join([*words, *slips, *numbers, "2 million, 1987654, 1990, 3 May 1990, 7 pm, 7, St, Street"])
    )
    index = TokenIndex(tokens, range(len(tokens)))
    for wanted in tokens:
        fitting = {position for position, token in enumerate(tokens) if bare_fit(wanted, token) is not None}
        assert fitting <= {*index.alike(wanted), *index.near(wanted)}, wanted


def calls_to_check(facts, text):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        check_text(facts, text)
    finally:
        sys.setprofile(None)
    return len(calls)


@pytest.mark.parametrize("told", ["all but the last", "others", "misspelt", "repeated", "many facts"])
def test_work_grows_in_step_with_length(told):
    def work(size):
        draw = random.Random(size)
        words, others = (["".join(draw.choices("bcdfghklmnprtvz", k=8)).title() for _ in range(size)] for _ in "ab")
        if told == "many facts":
            facts = [Triple("Zeta", f"has {word}", "no") for word in words[::2]]
            facts += [Triple("Zeta", "note", f"{word} {number}") for number, word in enumerate(others[::2])]
            return calls_to_check(facts, "Zeta has no " + ", ".join(words))
        value = [f"{'x' if told == 'repeated' else word} {number}" for number, word in enumerate(words)]
        text = {"others": others, "misspelt": [f"A{word}" for word in value]}.get(told, value[:-1])
        return calls_to_check([Triple("Zeta", "note", " ".join(value))], "Zeta: " + " ".join(text))

    work(5)  # Fills the caches.
    assert work(240) < 5 * work(60)


@pytest.mark.parametrize(
    ("property_", "right", "wrong"),
    [
        ("max_guests", "takes up to 8 guests", "takes at least 8 guests"),
        ("guest limit", "takes no more than 8 guests", "takes no fewer than 8 guests"),
        ("Minimum order", "sells at least 8", "sells at most 8"),
        ("avg_guests", "has 8 guests on average", "has over 8 guests"),
        ("NO2 emitted (kg/day)", "emits 8 kg of NO2 a day", "emits 8 kg of NO2"),
        ("ore_g_t", "yields 8 g/t", "yields 8 kg"),
    ],
)
def test_a_header_gives_its_figure_a_bound_or_a_rate(property_, right, wrong):
    facts = [Triple("Zeta", property_, "8")]
    assert [check_text(facts, f"Zeta {told}.").missing for told in (right, wrong)] == [(), ("8",)]
