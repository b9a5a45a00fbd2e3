"""Hungarian keeps its relative words apart by a first "a" (aki, ahol), and by a comma before them.

But "ki" is also "out", "mi" is also "we", and "hogy" is also "that".
"""

from mimika.speech import grammar as g

_CASE = "(?:t|n[ae]k|vel|é|ért|k|ket|r[eő]l?|től|hez|nél|b[eő][nl]?|kkel|knek|n)"
_WH = g.one_of(
    rf"[km]i{_CASE} hol hov[aá] honn[ae]n mikor\w* meddig mióta merr\w+ hogyan milyen\w* "
    r"melyik\w* mely menn?yi\w* hány(?:an|at|as|adik\w*|kor|szor|ra|ba|ban)? mekkor\w+ miféle "
    "micsoda kicsoda hogyhogy hogy(?=_(?:vagy|van|vagytok|vannak|hívnak|hívják)) "
    "(?<!a_)mi(?!_is\\b|_(?:\\w+_)?(?!nek|vel)\\w+(?:[uü]nk|j[uü]k)\\b)"  # not "we", by the verb
)
_KI = (  # who, at the front or after a small word; not "Ki tudod nyitni?", in which it is "out"
    r"(?:(?:és|de|hát|akkor|te|ő|ez|az|ott|itt|vajon|szerinted|ma) )?"
    r"ki\b(?! (?:tud|akar|fog)(?:sz|o[dkm]|tok|unk)\b| kell \w+n| lehet \w+ni)"
)
_CLAUSE_WITH_WH = f"(?:{_KI}|(?:hát |és |na )?hogy(?<!, hogy) |[^,]*{_WH})"
_KNOWS = g.one_of(r"tud\w* emléksz\w+ ért[ie]\w* lát\w+ hall\w+ \w*mond(?:an|t|o|ja)\w* sejt\w+")
_TAG = r"(?<=, )(?:ugye|nem|igaz|nem igaz|jó|oké)\?"
_NEGATIVE = g.one_of(
    r"nem ne sem se [ns]incs\w* soha\w* sose\w* senki\w* semmi\w* seho\w+ semelyik\w* semerre "
    "dehogy dehogyis mégsem?"
)

GRAMMAR = g.Grammar(
    topics=(
        "ami [^,]+ illeti?(?=,)",
        r"[^,]+ (?:kapcsolatban|illetően)(?=,)",
        # A noun that a pronoun takes up again: "A kávét, azt szeretem."
        r"(?:az? )?(?!igen|nem)[\w-]+(?: [\w-]+)?(?=, (?:az(?:t|zal|ok|okat)|annak|ő|őt|neki) )",
        r"(?:az? )?[\w-]+ (?:pedig|viszont)(?= )",  # these set a topic against another
        "(?:tegnap|ma|holnap)(?=,)",  # signers set the time first, as a topic
    ),
    asks=rf"[^,]*\w-e\b|(?:vajon|ugye) |(?!mi |milyen|mennyi|mekkora){_WH}[^,]*$",
    questions=(
        (g.YES_NO, _TAG),  # "Jössz, ugye?": only the tag asks
        (g.YES_NO, r"^[^,]*\w-e\b"),  # "Tudod-e, hol lakik?"
        (g.WH, f"^(?!mikor [^,]+, (?:\\w+ )+\\w+ \\w){_CLAUSE_WITH_WH}"),
        (g.YES_NO, f"(?P<on>^).*(?<!mond)(?<!, ){_KNOWS}[^,]*, "),  # "Tudod, hol lakik?"
        (g.WH, f"(?<=, )(?!hogy (?!vagy|van|hívnak)){_CLAUSE_WITH_WH}"),  # "Anna, hol vagy?"
    ),
    answers=(
        (None, _TAG),
        (None, r"\b(?:nem csak|vagy (?:nem|sem)(?=[,.!?]|$))"),
        (g.NEGATION, _NEGATIVE + g.up_to(g.one_of("de hanem mert"))),
        # "Igen" before an adjective is "very", so it must stand alone.
        g.assent("(?:de |hát )?(?:igen|persze)|hogyne|dehogynem|természetesen|rendben|így van|oké"),
    ),
)
