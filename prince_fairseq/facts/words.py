"""What the templates know of English words. The lists are model-written."""

import re

from prince_fairseq.facts.flags import PREPOSITIONS, words_of

LINKS = PREPOSITIONS | words_of(
    "after against as before between during into near over per since through until via within"
)
ADVERBS = words_of("also currently first formerly last mainly originally previously primarily recently")

# In a header, these are verbs though they end in "s": `manages`, `acquires`.
PRESENT = words_of(
    """accepts acquires activates adjoins admits advises affects allows announces approves attends attracts belongs
    binds blocks borders builds buys carries causes cites coaches collects commemorates competes comprises connects
    consists contains controls covers creates crosses defeats delivers depends depicts describes detects develops
    directs distributes drives eats emits employs enables encodes enforces excludes explains extends feeds fits fixes
    follows funds generates governs grows handles holds honors honours hosts illustrates implements improves includes
    indicates influences inhibits insures involves knows leads likes lives maintains makes manages manufactures measures
    mentions mentors monitors needs offers operates orbits organises overlaps oversees owes owns pays plays precedes
    predicts prefers prevents produces promotes protects provides publishes receives recommends reduces regulates rents
    replaces represents requires resembles resolves runs sells sends serves sleeps speaks specifies sponsors studies
    succeeds suggests supersedes supervises supplies supports surrounds takes teaches tracks trains transports treats
    triggers uses wants weighs writes"""
)
# These are verbs before a preposition or a date: `reports_to`, `expires`.
PRESENT_BEFORE_LINK = words_of(
    """acts agrees answers appears applies arrives begins binds blooms closes collaborates comes complies conflicts
    contributes converts corresponds deals departs derives drains empties ends escalates expires exports finishes flies
    flowers flows focuses goes graduates grows imports integrates interacts invests lands lasts launches leaves lies
    links matures meets migrates moves nests occurs opens originates pairs participates performs points reacts refers
    relates renews reports resides responds results retails retires returns sails ships sits specialises specializes
    stands starts stays stops subscribes terminates trades travels turns votes works"""
)
# With a name, the subject did it: `defeated`, `founded`. With a date, it was done to the subject.
DONE_TO_A_NAME = words_of(
    """acquired appointed attended authored beat bought chaired co-founded coached cofounded commanded composed created
    defeated designed developed directed discovered edited employed established faced founded governed hired hosted
    influenced inspired invented joined launched led left managed married mentored nominated owned painted played
    preceded produced purchased received replaced represented sponsored studied succeeded supervised supplied taught
    trained visited won wrote"""
)
# The subject does these itself, unless "by" follows: `died_in`, `worked_for`.
ACTIVE = words_of(
    """appeared applied arrived began belonged came ceased closed collaborated commenced competed consisted contributed
    debuted departed died drew emigrated ended enrolled erupted expired failed fell finished flew fought graduated
    happened invested joined landed lapsed left lived lost married matured merged migrated moved occurred opened
    originated participated performed played premiered qualified ran resigned responded retired returned sailed sank
    served settled starred started stayed stopped studied subscribed taught traveled travelled voted went won worked
    wrote"""
)
ACTIVE_PHRASES = ("checked in", "checked out", "logged in", "signed up", "signed in", "moved in", "moved out")
# These hold now: "is based in".
STATES = words_of(
    """advised affiliated aimed assigned associated attached authorised authorized banned based blocked bordered bound
    certified classified coached composed connected considered contraindicated covered dedicated derived described
    distributed employed endangered enrolled equipped expected found headquartered housed indicated insured intended
    interested involved known led licensed limited linked listed located made maintained managed married named offered
    operated owned permitted planned powered priced prohibited ranked rated recommended regulated related represented
    required reserved restricted run scheduled served set situated skilled sold specialised specialized spoken sponsored
    stationed stocked stored suited supervised supplied supported taught used valued"""
)
_IRREGULAR_PARTICIPLES = words_of(
    """beaten born bought bound bred broken built caught chosen drawn driven found given grown held kept known laid led
    made paid rebuilt run seen sent set shot shown sold spent spoken sung sunk taken taught withdrawn won written"""
)
# After these, a number such as 1998 is a year, and no count.
DATED = words_of(
    """abolished acquired adopted appointed born built closed commissioned completed constructed created debuted
    demolished died discontinued discovered dissolved elected established formed founded graduated hired inaugurated
    incorporated installed introduced invented joined launched married opened premiered published rebuilt registered
    released renovated restored retired started ended updated written expires"""
)
ADJECTIVES_BEFORE_LINK = words_of(
    """adjacent applicable close due effective eligible equal equivalent famous fluent identical next notable open
    opposite proficient relevant resistant responsible rich similar subject subordinate allergic part"""
)
# One has "a capacity of 40 L".
MEASURES = words_of(
    """accuracy altitude area balance budget capacity consumption density deposit depth diameter discount distance dose
    duration efficiency elevation fee height income length life lifespan limit load magnitude margin mass mileage output
    payload population power pressure profit radius range rate rating resolution revenue runtime salary score size span
    speed temperature thickness torque turnover value voltage volume warranty wattage weight width wingspan yield"""
)
# Plurals whose number is no count: `sales`, `phone numbers`.
AMOUNTS = words_of(
    """ages assets benefits bonuses carbs charges codes comments contents coordinates costs damages dates days debts
    details dimensions dues earnings emissions expenses exports fats fees funds grades hours identifiers ids imports
    liabilities losses minutes months notes numbers odds phones postcodes prices proceeds profits rates ratings receipts
    remarks returns revenues sales savings scores seconds sizes sugars taxes temperatures terms values versions wages
    weeks weights winnings years"""
)
# Alone in a header, another word in "s" may be a verb: `orbits`, `depicts`.
_NOUNS = words_of(
    """accessory activity album allergen alias amenity app art award book brand category certificate channel child
    city client color colour course country crop dish event extra facility feature film flavor flavour format friend
    game genre goal guest hobby industry interest issue item keyword label language market material method model
    module name origin pet platform port prize product project region result risk role room route service size skill
    song source speciality specialty sport style subject subsidiary symptom tag task team technology theme title tool
    topic topping type variant vehicle version"""
)
_NO_PLURAL = words_of(
    "equipment software hardware music information furniture staff gear content data research experience "
    "expertise education training news series species"
)
_SINGULAR_IN_S = words_of("alias atlas bias canvas gas lens news series species ios os sms gps dns")
_PLURALS = {"child": "children", "person": "people", "man": "men", "woman": "women", "movie": "movies"}
_PLURALS |= {"calorie": "calories", "cookie": "cookies", "shelf": "shelves", "bus": "buses"}
_SINGULARS = {many: one for one, many in _PLURALS.items()}


def is_participle(word: str) -> bool:
    is_noun = word.endswith(("eed", "hundred", "seabed", "infrared"))
    return word in _IRREGULAR_PARTICIPLES or (bool(re.fullmatch(r"[a-z-]{2,}ed", word)) and not is_noun)


def is_plural(word: str) -> bool:
    has_ending = re.search(r"(?<=\w\w)(?<![siu])(?<!ic)s$", word) and word not in _SINGULAR_IN_S
    return word in _SINGULARS or word in ("topics", "metrics", "lyrics") or bool(has_ending)


def plural(noun: str) -> str:
    if is_plural(noun) or noun in _NO_PLURAL or not noun[-1:].isalpha():
        return noun
    return _PLURALS.get(noun) or re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|x|[cs]h)$", r"\1e", noun)) + "s"


def singular(noun: str) -> str:
    return _SINGULARS.get(noun) or re.sub(r"(?:(?<=ss|[cs]h)e|(?<=x)e)?s$", "", re.sub(r"ies$", "y", noun))


def is_surely_plural(word: str) -> bool:
    has_ending = re.search(r"\w{3}(?:tion|sion|[ae]nt|ance|ence|[eo]r|ist|ing|itie|ship)s$", word)
    return word in AMOUNTS or singular(word) in _NOUNS or bool(has_ending)


def head_of(words: list[str]) -> int:
    """Where the noun is in "prices per night", "units sold" or "size (max)"."""
    ends = (word in LINKS or is_participle(word) or word.startswith(("(", "[")) for word in words)
    return next((place - 1 for place, is_end in enumerate(ends) if is_end and place), len(words) - 1)
