"""Portuguese asks without changing its order, and often leaves the question word at the end."""

from mimika.speech import grammar as g

_WH = g.one_of(
    "o_qu[eê] por_?qu[eê] qu[eê] quem qual quais quando onde aonde donde cad[eê] como quant[oa]s?"
)
_LINK = "(?:(?:e|mas|ou|então|agora|afinal|aí) ){0,2}"
_PREPOSITION = "(?:(?:a|de|d[oa]|em|n[oa]|com|para|pra|por|até|desde|sobre|há|faz) )?"
_OPENS_WH = f"{_LINK}{_PREPOSITION}{_WH}"
_KNOWS = g.one_of(r"sab\w+ soube lembr\w+ entend\w+ imagin\w+ perguntou dizer explicar mostrar")
_PRONOUN = g.one_of("eu tu você ele ela nós vocês eles elas a_gente")
_TAG = r"(?<=, )(?:né|não é(?: mesmo| verdade)?|não|certo|tá|ok|viu)\?"
_NEGATIVE = g.one_of(
    "n[ãa]o nunca jamais nada ningu[ée]m nenhum nenhuma nenhuns nenhumas nem tampouco"
)

GRAMMAR = g.Grammar(
    topics=(
        "(?:quanto (?:a|à|às|ao|aos)|sobre|em relação|a respeito|falando (?:de|d[oa]s?|em|n\\w+)"
        "|no que diz respeito) [^,]+(?=,)",
        # A noun that is set before a whole clause: "Esse livro, eu já li."
        "(?:[oa]s?|es[st][ea]s?|aquel[ea]s?|meus?|minhas?|seus?|suas?|noss[oa]s?)"
        f"(?: (?!que|deus)[\\w-]+){{1,2}}(?=, (?:{_PRONOUN}|(?!que ){_WH}{g.LAST}))",
        "(?:ontem|hoje|amanhã)(?=,)",  # signers set the time first, as a topic
    ),
    asks=f"{_LINK}(?:será que|cadê|qual |quem é|(?:o que|onde|como|quando|por que) é que)",
    questions=(
        (g.YES_NO, _TAG),  # "Você vem, né?": only the tag asks
        # "Quando chegar, você me liga?" opens with a clause of time, and asks after it.
        (g.WH, f"^(?:quando|como|se) [^,]+, (?P<on>{_OPENS_WH})"),
        (g.YES_NO, f"^(?:quando|como) [^,]+, (?P<on>{_PRONOUN} \\w|\\w+ \\w+ \\w|\\w+ (?:me|te) )"),
        (g.WH, f"^{_OPENS_WH}"),
        (g.YES_NO, f"(?P<on>^).*{_KNOWS},? {_PREPOSITION}{_WH}"),  # "Você sabe onde ele mora?"
        # After a name or a greeting. After more, "que" and "onde" are relative.
        (g.WH, f"^(?![oa]s? ){g.SHORT}(?P<on>{_OPENS_WH}){g.LAST}"),
        (g.WH, f"(?<=, )(?:(?:e|mas) |(?!que |onde |quando )){_OPENS_WH}{g.LAST}"),
        # The word may stay in its place: "Você mora onde?", "Ele tem quantos anos?"
        (g.WH, f"{g.CLAUSE}[^,]*(?:{_WH}(?: mesmo)?|\\b(?:quant[oa]s|qual|que(?= horas)) \\w+)\\?"),
    ),
    answers=(
        (None, _TAG),
        (None, r"\b(?:não (?:só|apenas|somente)|ou não|pois não|de nada(?<=^de nada)|que nem)\b"),
        (None, r"\bnada(?<=el[ea] nada)\b"),  # swims
        (g.NEGATION, _NEGATIVE + g.up_to(g.one_of("mas porque porém pois e_(?:eu|el[ea]s?|você)"))),
        g.assent(
            "sim|claro(?: que sim)?|com certeza|certamente|exatamente|isso(?: mesmo)?|certo|é"
        ),
        (g.AFFIRMATION, r"\bsim\b(?! ou )[^,.!?_]*(?=[,.!]|$)"),  # "Eu vou sim."
    ),
)
