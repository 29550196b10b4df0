"""The word lists behind the checker, all model-written."""

from prince_fairseq.check import webnlg
from prince_fairseq.facts.flags import words_of

# Words that a name can gain or lose and remain the same name.
FILLERS = words_of("a an the of in on at to for from by with and or s de del di da la le el van von der as is")

# Parts of a name that a text may leave out, though the mention is then only approximate.
MINOR_WORDS = words_of(
    "city county township province region state district municipality department kingdom republic international "
    "regional airport river island club inc ltd co company corporation doctor sir professor junior senior"
).union(webnlg.KIND_NOUNS, webnlg.CLUB_WORDS)

SAME_WORDS = {
    "st": "saint",
    "mt": "mount",
    "ft": "fort",
    "dr": "doctor",
    "prof": "professor",
    "jr": "junior",
    "jnr": "junior",
    "sr": "senior",
    "univ": "university",
    "uni": "university",
    "intl": "international",
    "corp": "corporation",
    "dept": "department",
    "ave": "avenue",
    "av": "avenue",
    "rd": "road",
    "blvd": "boulevard",
    "ln": "lane",
    "ct": "court",
    "pl": "place",
    "sq": "square",
    "hwy": "highway",
    "pkwy": "parkway",
    "cres": "crescent",
    "apt": "apartment",
    "ste": "suite",
    "bldg": "building",
    "bros": "brothers",
    "utd": "united",
    "limited": "ltd",
    "incorporated": "inc",
    "centre": "center",
    "theatre": "theater",
    "math": "mathematics",
    "maths": "mathematics",
    "tv": "television",
} | webnlg.SAME_WORDS

# Abbreviations that stand for this word as well as for themselves, or for the one above.
OTHER_MEANINGS = {"st": "street", "dr": "drive", "co": "company"}

# Words that are no name, even with a capital.
NEVER_NAMES = FILLERS | words_of(
    "i it its he his him she her they their them we our you your this that these those there here who whose which "
    "what where when while whilst why how both either neither each every all any some many most more much several "
    "other others another such one no not none also although though but yet so if because since as after before "
    "during until between among amongst along alongside within without inside into over under above below near "
    "across about around through throughout despite besides apart aside like unlike including however moreover "
    "furthermore therefore thus then now today once later earlier still too well just only together was were are "
    "be been being has have had can could may might will would do does did born known made built written found "
    "led run part mr mrs ms doctor km kg sq m"
)

# Words that may open a sentence right before a name, and be no part of it: "Call Acme", "Invoice INV-1".
# None is a common first name, or a usual first word of a place's name.
ORDINARY_WORDS = words_of(
    """add ask book bring browse buy call catch check choose compare consider contact discover download email enjoy
    explore find follow get give hear hire install introduce join keep learn let listen make meet message note open pay
    phone pick play quote reach read remember renew reserve ring see select sell send shop take taste tell thank try use
    view visit watch welcome write
    account album app article asset band batch booking brand building bus campaign car case claim class client code
    contract course customer deal device dish domain drug entry episode event exhibit file film firm flight form fund
    game gene grade host hotel house incident invoice issue item job journal label lead lease level line listing loan
    lot machine match model module movie network novel number offer order package parcel part patent patient permit plan
    platform policy portal post product program programme project property protein pub purchase receipt record
    refund release report request restaurant return room route rule sale sample satellite season sensor series server
    service ship show site song stage startup stock store study task team test ticket title tool track train transfer
    trial trip truck unit vehicle vendor venue version vessel voucher warehouse
    actor actress agent analyst applicant architect artist astronaut athlete author buyer candidate captain carrier
    chair chairman chef coach colleague composer contractor courier creator designer developer director driver editor
    employee employer engineer footballer founder guest insurer landlord leader lender maker manager manufacturer member
    musician nurse operator owner painter partner passenger pilot player poet producer provider publisher researcher
    retailer rival scientist seller singer speaker sponsor student subsidiary supplier teacher tenant user winner writer
    afterwards again against ago almost already altogether always amid anyway behind below beside beyond dear elsewhere
    even ever except fellow former hello hence hi instead last maybe meanwhile nearby never nevertheless next often
    otherwise overall per perhaps please plus since sometimes soon thanks tomorrow tonight toward towards unless upon
    versus via whenever whereas whether yes yesterday"""
)

# A word that opens a sentence is taken for a name if one of these follows it.
AFTER_A_NAME = words_of("is was has had s")
