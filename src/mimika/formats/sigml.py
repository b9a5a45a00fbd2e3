"""SiGML: what a signer's face does, in the HamNoSys form or the gestural one."""

from pathlib import Path
from typing import NamedTuple
from xml.parsers import expat

from mimika.errors import MimikaError, nearest
from mimika.formats.reading import MAX_SCRIPT_SECONDS, Reading, naming
from mimika.formats.text import to_number
from mimika.formats.xml_parser import strict_parser
from mimika.motion import nonmanuals
from mimika.motion.signs import BETWEEN_SIGNS, Act, Sign, lay_out
from mimika.speech.alphabets import from_sampa

MAX_BYTES = 20_000_000
MAX_DEPTH = 64
"""The hands of real signs nest about ten deep."""
MAX_ACTS = 50_000
MAX_PICTURE = 200
"""Characters. A long word has 25."""
FACTORS = (0.05, 20)
"""The limits of a sign's `duration` in seconds, and of `speed` and `timescale`."""
AMOUNTS = (0, 3)
MAX_NAMED = 100
"""Different codes in one warning: more than SiGML has that a head cannot play."""


class _Part(NamedTuple):
    name: str
    codes: nonmanuals.Codes


_PICTURE = _Part("mouth picture", {})
_GESTURE = _Part("mouth gesture", nonmanuals.MOUTH)
_BROWS = _Part("brows", nonmanuals.BROWS)
_NEUTRAL = _Part("neutral", {"": (nonmanuals.REST,)})
_PARTS = {
    element: part
    for elements, part in (
        ("hnm_mouthpicture mouth_picture", _PICTURE),
        ("hnm_mouthgesture mouth_gesture", _GESTURE),
        ("hnm_eyebrows eye_brows", _BROWS),
        ("hnm_eyelids eye_lids", _Part("lids", nonmanuals.LIDS)),
        ("hnm_eyegaze eye_gaze", _Part("gaze", nonmanuals.GAZE)),
        ("hnm_head head_movement", _Part("head", nonmanuals.HEAD)),
        ("hnm_nose nose", _Part("nose", nonmanuals.NOSE)),
        ("hnm_shoulder shoulder_movement", _Part("shoulders", {})),
        ("hnm_body body_movement", _Part("body", {})),
        ("hnm_extra hns_extra extra_movement", _Part("extra", {})),
        ("mouth_meta", _Part("mouth meta", {})),
        ("neutral", _NEUTRAL),
    )
    for element in elements.split()
}
_CODE_ATTRIBUTES = ("picture", "tag", "movement", "direction", "mouthmetatype")
_SIGNS = ("hns_sign", "hamgestural_sign")
_HANDS = ("hamnosys_manual", "sign_manual")
_FACES = ("hamnosys_nonmanual", "sign_nonmanual")
_TIERS = [f"{n}_tier" for n in "shoulder body head eyegaze facialexpr mouthing extra".split()]  # noqa: SIM905
_TOGETHER = [f"{n}_par" for n in "shoulder body head eye facial_expr mouthing extra".split()]  # noqa: SIM905
_CHILDREN = {
    "": ("sigml",),
    "sigml": _SIGNS,
    **dict.fromkeys(_SIGNS, (*_HANDS, *_FACES)),
    # Real files put movements in tiers that are not theirs, and players accept it.
    **dict.fromkeys(_FACES, (*_TIERS, *_PARTS)),
    **dict.fromkeys(_TIERS, (*_TOGETHER, *_PARTS)),
    **dict.fromkeys(_TOGETHER, tuple(_PARTS)),
}
_KNOWN = sorted({name for names in _CHILDREN.values() for name in names})


def read(path: Path) -> Reading:
    """The face of each sign in turn."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise MimikaError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise MimikaError(f"{path} is larger than {MAX_BYTES // 10**6} MB")
    with naming(path):
        signs, left_out = parse(data)
    speech, gestures = lay_out(signs)
    return Reading(speech, gestures=gestures, unplayed=left_out)


def parse(data: bytes) -> tuple[list[Sign], str]:
    """The signs of a document, and a line that says what was left out of them, if anything."""
    parser = strict_parser()
    reader = _Reader(parser)
    try:
        parser.Parse(data, bool(data.strip()))
        if not reader.signs:
            raise MimikaError("there is no sign: SiGML has <hns_sign> or <hamgestural_sign>")
    except expat.ExpatError as error:
        raise MimikaError(f"line {error.lineno}: {reader.explain(error, data)}") from None
    except (MimikaError, LookupError, ValueError) as error:  # The last two: a declared encoding.
        raise MimikaError(f"line {parser.CurrentLineNumber}: {error}") from None
    return reader.signs, reader.left_out()


class _Reader:
    """Gathers signs as the parser meets their elements, and keeps nothing of the hands."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self.parser = parser
        parser.StartElementHandler = self.start
        parser.EndElementHandler = self.end
        self.open: list[tuple[str, int]] = []  # each element with its line
        self.signs: list[Sign] = []
        self.unplayed: dict[str, int] = {}
        self.has_hands = self.in_hands = False
        self.joinable: set[str] = set()  # the tiers whose last group the next act is part of
        self.acts = 0
        self.seconds = 0.0

    def start(self, element: str, attributes: dict[str, str]) -> None:
        name, parent = element.lower(), self.open[-1][0].lower() if self.open else ""
        if len(self.open) >= MAX_DEPTH:
            raise MimikaError(f"elements are nested over {MAX_DEPTH} deep")
        self.open.append((element, self.parser.CurrentLineNumber))
        if self.in_hands:
            self.has_hands = True
            return
        if name not in _KNOWN:
            close = nearest(element[:40], _CHILDREN.get(parent, _KNOWN))
            raise MimikaError(f"unknown element <{element[:40]}>: the nearest is <{close}>")
        if name not in _CHILDREN.get(parent, ()):
            place = f"in <{parent}>" if parent else "outside <sigml>"
            raise MimikaError(f"<{name}> cannot stand {place}")

        values = {key.lower(): " ".join(value.split()) for key, value in attributes.items()}
        self.in_hands = name in _HANDS
        if parent not in (*_TOGETHER, *_FACES):
            self.joinable.clear()
        if name in _SIGNS:
            speed = _factor(values, "speed") / _factor(values, "timescale")
            duration = _factor(values, "duration") if "duration" in values else None
            self.signs.append(Sign(values.get("gloss", ""), duration=duration, speed=speed))
        elif name in _PARTS:
            self.add(_PARTS[name], values)

    def end(self, element: str) -> None:
        self.open.pop()
        if len(self.open) == 2:  # in <sigml> and a sign
            self.in_hands = False
        elif len(self.open) == 1:
            self.seconds += self.signs[-1].seconds + BETWEEN_SIGNS
            if self.seconds > MAX_SCRIPT_SECONDS:
                raise MimikaError(f"the signs last over {MAX_SCRIPT_SECONDS // 60} minutes")

    def add(self, part: _Part, values: dict[str, str]) -> None:
        self.acts += 1
        if self.acts > MAX_ACTS:
            raise MimikaError(f"there are over {MAX_ACTS:,} movements")
        code = next((values[key] for key in _CODE_ATTRIBUTES if key in values), "")
        steps = _mouthing(code) if part is _PICTURE else part.codes.get(code.upper())
        if not steps:
            if any(values.values()) and steps is None:  # Editors leave unused elements blank.
                named = f"{part.name} {code[:40] or 'with no code'}"
                self.unplayed.setdefault(named, self.parser.CurrentLineNumber)
            return
        amount, speed = _factor(values, "amount", AMOUNTS), _factor(values, "speed")
        act = Act(steps, "grammar" if part is _BROWS else "action", amount, speed)

        tiers = (name.lower() for name, _ in self.open if name.lower() in _TIERS)
        tier = "mouthing_tier" if part in (_PICTURE, _GESTURE) else next(tiers, part.name)
        groups = self.signs[-1].tiers.setdefault(tier, [])
        # One mouth cannot do two things at once.
        if tier not in self.joinable or tier == "mouthing_tier":
            groups.append([])
        groups[-1].append(act)
        self.joinable.add(tier)

    def explain(self, error: expat.ExpatError, data: bytes) -> str:
        reason = expat.ErrorString(error.code)
        if data[self.parser.ErrorByteIndex :][:4].decode(errors="replace")[:1] == "\ufffd":
            return "not Unicode text; save it as UTF-8"
        unclosed = (expat.errors.XML_ERROR_TAG_MISMATCH, expat.errors.XML_ERROR_NO_ELEMENTS)
        if self.open and reason in unclosed:
            element, line = self.open[-1]
            return f"<{element[:40]}>, opened on line {line}, is not closed"
        return f"not well-formed XML: {reason.removeprefix('not well-formed ').strip('()')}"

    def left_out(self) -> str:
        named = [f"{code} (line {line})" for code, line in self.unplayed.items()]
        if len(named) > MAX_NAMED:
            named[MAX_NAMED:] = [f"and {len(named) - MAX_NAMED} more"]
        notes = ["the hands were left out"] * self.has_hands
        return "; ".join(notes + [f"not played: {', '.join(named)}"] * bool(named))


def _mouthing(picture: str) -> tuple[str, ...] | None:
    """A picture's phones in IPA. None if it is not SAMPA."""
    if len(picture) > MAX_PICTURE:
        raise MimikaError(f"a mouth picture has at most {MAX_PICTURE} characters")
    try:
        return tuple(ipa for word in picture.split() for ipa, _ in from_sampa(word))
    except MimikaError:
        return None


def _factor(values: dict[str, str], name: str, limits: tuple[float, float] = FACTORS) -> float:
    text = values.get(name) or "1"
    if not limits[0] <= (number := to_number(text)) <= limits[1]:
        raise MimikaError(f"{name} must be from {limits[0]} to {limits[1]}, not {text[:40]!r}")
    return number
