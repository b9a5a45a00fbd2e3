"""The marks in a text become spans at the times of their words, and spans become gestures."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from mimika.errors import MimikaError
from mimika.motion.emotions import Emotion, parse_emotion
from mimika.motion.gestures import Face, Gesture, both_sides
from mimika.motion.markers import BROWS_UP, MARKERS
from mimika.motion.muscles import MUSCLES, STRONGEST
from mimika.speech.elements import choose
from mimika.speech.marks import Mark, Marked, Places, on_line
from mimika.speech.markup import read_marks
from mimika.speech.timeline import Speech

_LOOK = 0.75  # of the eyes' reach
_TURN = 0.06  # radians that the head follows the eyes: little, so that the lips stay in view
_LOOKS: dict[str, Face] = {
    "left": {"eyeLookOutLeft": _LOOK, "eyeLookInRight": _LOOK, "head_yaw": _TURN},
    "right": {"eyeLookInLeft": _LOOK, "eyeLookOutRight": _LOOK, "head_yaw": -_TURN},
    "up": both_sides(eyeLookUp=_LOOK) | {"head_pitch": -_TURN},
    "down": both_sides(eyeLookDown=_LOOK) | {"head_pitch": _TURN},
}
DIRECTIONS: dict[str, Face] = {
    **_LOOKS,
    **{f"{y}-{x}": {**_LOOKS[y], **_LOOKS[x]} for y in ("up", "down") for x in ("left", "right")},
    "ahead": {},
}
"""Left and right are the face's own."""

_GAZE = Gesture({}, 0, 0, onset=0.1, release=0.14)
_BLINK = Gesture(both_sides(eyeBlink=1), 0, 0, onset=0.08, release=0.16)
_ONE_NOD = Gesture({"head_pitch": 0.16}, 0, 0, onset=0.18, release=0.26)
_NODDING = Gesture({"head_pitch": 0.06}, 0, 0, onset=0.12, release=0.2, swing={"head_pitch": 0.08})
# Under stress the head dips, and the brows flash unless grammar needs them.
_BEAT = Gesture({"head_pitch": 0.06}, 0, 0, onset=0.14, release=0.22)
_FLASH = replace(_BEAT, face={**BROWS_UP, **both_sides(eyeWide=0.3)})

_HELD = {"emotion": 1.0, "marker": 0.8, "muscle": 1.0, "gaze": 0.7, "nod": 0.03, "blink": 0.04}
"""Seconds for which an empty element is held, unless it gives a time."""
_SHORT_NAMES = {"yes-no": "yes-no-question", "question": "yes-no-question", "wh": "wh-question"}
_ONCE = "once"  # the name of a nod that is not held
_ROUNDING = 1e-6  # seconds
_SPARE_BROWS = "spare brows"
"""The brows, where no question or topic needs them."""

_Act = tuple[str, Gesture]
"""A gesture, with the part that plays it. A part plays one gesture at a time."""


@dataclass(frozen=True, slots=True)
class Span:
    """A mark for the face, such as an emotion or a marker, held between two times in seconds."""

    element: str
    name: str
    start: float
    end: float
    strength: float = 1.0


def check_span(span: Span, longest: float) -> None:
    """Refuse a span that cannot be acted, or that ends after `longest` seconds."""
    if span.element not in (*_HELD, "emphasis") or not span.name.isprintable():
        raise MimikaError(f"unknown element {span.element[:40]!r} named {span.name[:40]!r}")
    if not (0 <= span.start <= span.end <= longest and abs(span.strength) <= 1):
        raise MimikaError(f"the times or the strength of {span.name[:40]!r} are out of range")
    _acts(span)


def read_marked(text: str, *, source: str | None = None) -> Marked:
    """As `read_marks`, and an unknown name in a mark raises `MimikaError` before any slow work."""
    marked = read_marks(text, source=source)
    for mark in marked.marks:
        with on_line(mark.line):
            _acts(Span(mark.element, mark.name, 0, 0))
    return marked


def act(marked: Marked, speech: Speech, *, found: Sequence[Mark] = ()) -> tuple[Span, ...]:
    """The spans of a text's marks, an inner one after the one round it.

    Args:
        speech: the text as it was said. A mark whose words it lacks is left out.
        found: markers that signing has found. They leave the words that have one by hand.
    """
    if not (marked.marks or found) or not speech.words:
        return ()
    places = Places.of(marked.text, speech.words)
    by_hand = np.zeros(len(speech.words), bool)
    for mark in marked.of("marker"):
        by_hand[places.words(mark)] = True

    # Emphasis goes first, and so lies under every marker.
    covered = [(mark, list(places.words(mark))) for mark in marked.of("emphasis")]
    for mark in found:
        runs = groupby(places.words(mark), by_hand.__getitem__)
        covered += [(mark, list(run)) for taken, run in runs if not taken]
    words = speech.words
    timed = [(mark, words[own[0]].start, words[own[-1]].end) for mark, own in covered if own]
    timed += _timed(marked, places, speech)
    return tuple(span for each in timed if (span := _span(*each)))


def gestures_of(spans: Sequence[Span]) -> tuple[Gesture, ...]:
    """Where two spans need the same part of the face, the later one in the list has it."""
    parts: defaultdict[str, list[Gesture]] = defaultdict(list)
    for span in spans:
        for part, gesture in _acts(span):
            parts[part].append(replace(gesture, start=span.start, end=span.end))
    parts["brows"][:0] = parts.pop(_SPARE_BROWS, [])
    return tuple(gesture for own in parts.values() for gesture in _uppermost(own))


def played_out(gestures: Sequence[Gesture], speech: Speech) -> float:
    """When the last gesture that outlasts the words has let go, in seconds. 0 if there is none."""
    late = (each for each in gestures if each.end > speech.words[-1].end + _ROUNDING)
    return max((each.end + each.release for each in late), default=0)


def with_mood(gestures: Sequence[Gesture], mood: Emotion, duration: float) -> list[Gesture]:
    """The gestures, and an emotion that is shown wherever they have none of their own."""
    if not mood.face:
        return list(gestures)
    felt = [gesture for gesture in gestures if gesture.layer == "emotion"]
    others = [gesture for gesture in gestures if gesture.layer != "emotion"]
    return [*_uppermost([mood.over(0, duration), *felt]), *others]


def _timed(marked: Marked, places: Places, speech: Speech) -> Iterator[tuple[Mark, float, float]]:
    """Each mark for the face, over its words and any pause that is written inside it."""
    words, pauses = speech.words, places.pauses(marked)
    # Before the first word and after the last, only a written pause counts as a gap.
    lead, tail = (np.ptp(pauses.get(gap, 0.0)) for gap in (0, len(words)))
    opens = [max(words[0].start - lead, 0), *(word.end for word in words)]
    closes = [*(word.start for word in words), min(words[-1].end + tail, speech.duration)]

    def time(gap: int, paused: float, otherwise: float) -> float:
        before, after = pauses.get(gap, (0, 0))
        within = np.interp(paused, (before, after), (opens[gap], closes[gap]))
        return float(within if after > before else otherwise)

    for mark in marked.of(*_HELD):
        own = places.words(mark)
        if own or not any(map(str.isalnum, marked.text[mark.start : mark.end])):
            start = time(own.start, mark.paused[0], (closes if own else opens)[own.start])
            yield mark, start, time(own.stop, mark.paused[1], opens[own.stop])


def _span(mark: Mark, start: float, end: float) -> Span | None:
    name = " ".join(mark.name.lower().split())
    if mark.element == "nod" and not (end > start or mark.seconds):
        name = _ONCE
    span = Span(mark.element, _SHORT_NAMES.get(name, name), start, end, mark.strength)
    if not (acts := _acts(span)):
        return None
    begin = start if end > start else start + acts[0][1].onset  # sets in where it is written
    seconds = (end - start or _HELD[mark.element]) if mark.seconds is None else mark.seconds
    return replace(span, start=begin, end=begin + seconds)


def _acts(span: Span) -> list[_Act]:
    match span.element:
        case "emotion":
            return [("feeling", parse_emotion(span.name).over(0, 0).scaled(span.strength))]
        case "marker":
            name = choose("marker", span.name, [*MARKERS, *_SHORT_NAMES, "none"])
            if name == "none":
                return []
            whole = MARKERS[_SHORT_NAMES.get(name, name)].scaled(span.strength)
            if not whole.swing:
                return [("brows", whole)]
            # In "Isn't it?", the brows ask while the head shakes.
            swing = replace(whole, face={}, layer="action")
            return [("head", swing), (_SPARE_BROWS, replace(whole, swing={}))]
        case "muscle":
            name = choose("muscle", span.name, [*STRONGEST, *MUSCLES])
            pulled = [name] if name in MUSCLES else both_sides(**{name: 1})
            return [(each, Gesture({each: MUSCLES[each] * span.strength}, 0, 0)) for each in pulled]
        case "gaze":
            face = DIRECTIONS[choose("direction", span.name, DIRECTIONS)]
            return [("eyes", replace(_GAZE, face=face).scaled(span.strength))]
        case "blink":
            return [("lids", _BLINK.scaled(span.strength))]
        case "nod":
            return [("head", (_ONE_NOD if span.name == _ONCE else _NODDING).scaled(span.strength))]
        case "emphasis":
            level = max(span.strength, 0)
            return [("beat", _BEAT.scaled(level)), (_SPARE_BROWS, _FLASH.scaled(level))]
    return []


def _uppermost(gestures: list[Gesture]) -> Iterator[Gesture]:
    """The parts of each gesture that no later one in the list covers."""
    edges = sorted({time for gesture in gestures for time in (gesture.start, gesture.end)})
    waiting = sorted(range(len(gestures)), key=lambda index: -gestures[index].start)
    begun: list[int] = []  # a heap of negated indices, with the latest on top

    def on_top(span: tuple[float, float]) -> int | None:
        while waiting and gestures[waiting[-1]].start <= span[0]:
            heapq.heappush(begun, -waiting.pop())
        while begun and gestures[-begun[0]].end <= span[0]:
            heapq.heappop(begun)
        return -begun[0] if begun else None

    runs = ((index, list(spans)) for index, spans in groupby(pairwise(edges), on_top))
    pieces = [(gestures[i], spans[0][0], spans[-1][1]) for i, spans in runs if i is not None]
    for number, (gesture, start, end) in enumerate(pieces):
        # It lets go while the one that covers it sets in, and comes back as that one lets go.
        piece = gesture
        if start > gesture.start:
            fade = pieces[number - 1][0].release
            piece = replace(piece, start=start + fade, onset=fade)
        if end < gesture.end:
            fade = pieces[number + 1][0].onset
            piece = replace(piece, end=end - fade, release=fade)
        if piece.end > piece.start:
            yield piece
