"""English asks by putting an auxiliary verb before its subject."""

from mimika.speech import grammar as g

_AUXILIARY = g.one_of(
    "(?:is|are|was|were|do|does|did|have|has|had|could|would|should|might|must)(?:n'?t)? "
    "am can can'?t cannot will won'?t shall may ain'?t"
)
_PRONOUN = g.one_of("(?:i|you|he|she|it|we|they)(?:'[a-z]+)?")
_ARTICLE = g.one_of("the my your his her our their this that these those")
_WH = g.one_of("(?:what|who|where|when|why|how)(?:'[a-z]+|s)? whom whose which")
_LINK = "(?:(?:and|but|so|or|then|now|well|oh|ok|okay|hey|hi|just|please) ){0,2}"
_PREPOSITION = "(?:(?:in|on|at|to|for|from|with|by|of|since|until|under|about) )?"
_OPENS_WH = f"{_LINK}{_PREPOSITION}{_WH}"
_INVERTED = f"{_AUXILIARY} (?:{_PRONOUN}|there|this|that)\\b"
_TAG = f"(?<=, )(?:{_INVERTED}(?: not)?|right|ok|okay|no|yes|eh|huh)\\?"
_NEGATIVE = g.one_of(
    r"not no nope nah never nobody no-one noone nothing nowhere none neither nor cannot \w+n't "
    "(?:do|does|did|is|are|was|were|has|have|had|could|would|should|ca|ai)nt wont"
)

GRAMMAR = g.Grammar(
    topics=(
        "(?:as for|as to|as regards|regarding|concerning|about|speaking of|talking (?:of|about)"
        "|when it comes to|with regard to) [^,]+(?=,)",
        r"as for (?:me|you|him|her|us|them|that)\b",
        # A noun that is set before a whole clause: "My brother, he lives in Rome."
        f"{_ARTICLE}(?: (?!{_AUXILIARY}|\\w+ed,|god,|said,)[\\w'-]+){{1,2}}"
        f"(?=, (?:{_PRONOUN}|{_INVERTED}|(?!who|which){_WH}))",
        "(?:yesterday|today|tonight|tomorrow)(?=,)",  # signers set the time first, as a topic
    ),
    asks=f"{_LINK}(?:(?!do(?:n'?t)? (?:it|th)|have (?:it|th)){_INVERTED}"
    f"|{_WH}(?: \\w+)? {_AUXILIARY} (?:{_PRONOUN}|{_ARTICLE})|(?:wh\\w+|how)'s )",
    questions=(
        (g.YES_NO, _TAG),  # "You know him, don't you?": only the tag asks
        (g.YES_NO, f"^{_LINK}{_AUXILIARY}"),  # "Do you know where he is?"
        # "I'm fine, how are you?", and not "When it rains do you stay in?"
        (g.WH, f"{g.CLAUSE}{_OPENS_WH}(?: (?!{_PRONOUN})\\w+){{0,3}} {_INVERTED}(?! think,)"),
        (g.WH, f"^{_WH}, do you think"),
        (g.YES_NO, f"(?<=, ){_LINK}{_AUXILIARY} (?:{_PRONOUN}|{_ARTICLE}|there)"),
        (g.WH, f"^{_OPENS_WH}(?! {_PRONOUN}[^,]*,)"),  # "Who came?"
        # After a comma, "who" and "which" are mostly relative: "You met Ann, who lives here?"
        (g.WH, f"^{g.SHORT}(?P<on>{_OPENS_WH}){g.LAST}"),
        (g.WH, f"(?<=, )(?!who|which){_OPENS_WH}(?! {_PRONOUN}){g.LAST}"),
        (g.YES_NO, f"(?P<on>^).*\\b(?:know|knew|guess|remember|see|(?:tell|told) \\w+) {_WH}"),
        # The word may stay in its place: "You paid how much?"
        (g.WH, f"{g.CLAUSE}[^,]*{_WH}(?: (?:much|many|long|old|far|one|time|exactly|again))?\\?"),
    ),
    answers=(
        (None, _TAG),
        (None, g.one_of("not_only or_not yes_or_no no_(?:matter|doubt|problems?|worries)")),
        (None, "nothing but"),
        (
            g.NEGATION,
            _NEGATIVE + g.up_to(g.one_of("but because although so and_(?:i|s?he|we|they)")),
        ),
        g.assent(
            "(?:oh )?(?:yes|yeah|yep|sure|certainly|of course|absolutely|indeed|definitely|exactly"
            "|ok|okay|all right|correct|that's right|i agree)"
        ),
        (g.AFFIRMATION, r"\b(?:yes|yeah|(?<![^ ])of course)\b(?! or |-)[^,.!?_]*(?=[,.!]|$)"),
    ),
)
