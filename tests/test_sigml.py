"""SiGML: what each code does is measured on the mesh, and faulty files are refused."""

import re
import shlex
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from geometry import slit_gaps
from hypothesis import given
from hypothesis import strategies as st

import mimika
from mimika import UnplayedWarning
from mimika.cli import main
from mimika.face.head import load_head
from mimika.formats import sigml
from mimika.motion import nonmanuals
from mimika.motion.channels import HEAD_TURN, LIP_CONTACTS
from mimika.motion.resampling import resample
from mimika.motion.signs import lay_out

SHUT = 0.1  # millimetres
HANDS = "<hamnosys_manual><hamflathand/><hampalmd/></hamnosys_manual>"
X, Y = 0, 1  # the signer's left, and up


def sign(face, hands="", attributes='gloss="SIGN"'):
    nonmanual = f"<hamnosys_nonmanual>{face}</hamnosys_nonmanual>"
    return f"<hns_sign {attributes}>{nonmanual}{hands}</hns_sign>\n"


def document(*signs):
    return f"<sigml>\n{''.join(signs)}</sigml>"


@pytest.fixture
def load(tmp_path):
    def load_text(text, encoding="utf-8", **options):
        (tmp_path / "in.sigml").write_text(text, encoding=encoding)
        return mimika.load(tmp_path / "in.sigml", still=True, **options)

    return load_text


def moves(animation, *points):
    """(points, frames, 3): how far feature points are from rest, with the head's turn."""
    head = load_head("woman")
    subset = np.array([head.points[point] for point in points])
    frames = [head.turned(pose, subset) for pose in head.poses(resample(animation.motion, 20))]
    return (frames - head.rest[subset]).swapaxes(0, 1)


def shut(animation):
    head = load_head("woman")
    return slit_gaps(head, head.vertices(resample(animation.motion, 25))).max(axis=1) < SHUT


def test_pictures_become_phones_within_their_glosses(load):
    speech = load(
        document(
            sign('<hnm_mouthpicture picture="hVl@_U"/>', attributes='gloss="HELLO"'),
            sign('<hnm_mouthpicture picture="wa:lf"/>', attributes='gloss="12 &amp; é"'),
        )
    ).speech
    assert [word.text for word in speech.words] == ["HELLO", "12 & é"]
    mouthed = [
        "".join(p.ipa for p in speech.phones if word.start <= (p.start + p.end) / 2 < word.end)
        for word in speech.words
    ]
    assert mouthed == ["hʌləʊ", "waːlf"]


@pytest.mark.parametrize("emotion", [None, "joy"])
def test_a_picture_shuts_the_lips_even_beside_a_gesture(load, emotion):
    face = '<hnm_mouthpicture picture="ama"/><hnm_mouthgesture tag="J03"/>'
    animation = load(document(sign(face)), emotion=emotion)
    frames = [round((phone.start + phone.end) / 2 * 25) for phone in animation.speech.phones]
    assert shut(animation)[frames].tolist() == [False, True, False]


def test_a_gesture_that_shuts_the_lips_does_not_hide_the_picture(load):
    animation = load(
        document(sign('<hnm_mouthgesture tag="C01"/><hnm_mouthpicture picture="a:"/>'))
    )
    (vowel,) = animation.speech.phones
    assert not shut(animation)[round((vowel.start + vowel.end) / 2 * 25)]


@pytest.mark.parametrize(
    ("element", "code", "point", "axis", "millimetres", "still"),
    [
        ("eyebrows", "RB", "4.3", Y, 3, None),
        ("eyebrows", "RL", "4.3", Y, 3, "4.4"),
        ("eyebrows", "RR", "4.4", Y, 3, "4.3"),
        ("eyebrows", "FU", "4.1", Y, -2, None),
        ("eyelids", "WL", "3.1", Y, 1, "3.2"),
        ("eyelids", "SR", "3.4", Y, 1, "3.3"),
        ("eyelids", "CL", "3.1", Y, -6, "3.2"),
        ("eyelids", "TR", "3.2", Y, -5, "3.1"),
        ("eyegaze", "LE", "3.5", X, 2, "9.3"),
        ("eyegaze", "RI", "3.6", X, -2, "9.3"),
        ("eyegaze", "LU", "3.6", Y, 1.5, "9.3"),
        ("eyegaze", "HD", "3.5", Y, -2, "9.3"),
        ("head", "SL", "9.3", X, 20, None),
        ("head", "TR", "11.1", X, -15, None),
        ("head", "NF", "9.3", Y, -10, None),
        ("head", "NB", "9.3", Y, 10, None),
        ("nose", "WR", "9.1", Y, 1.5, None),
        ("mouthgesture", "L04", "8.3", X, -5, None),
        ("mouthgesture", "L31", "8.3", Y, -2, None),
        ("mouthgesture", "C01", "5.1", X, 1.5, None),
    ],
)
def test_a_code_moves_its_part_and_lets_go(load, element, code, point, axis, millimetres, still):
    animation = load(document(sign(f'<hnm_{element} tag="{code}"/>')))
    moved, other = moves(animation, point, still or point)
    assert moved[len(moved) // 2, axis] / millimetres > 1
    assert abs(moved[[0, -1]]).max() < 0.01
    if still:
        assert abs(other).max() < 0.5


def test_a_shake_goes_both_ways_twice_and_a_blink_ends_its_sign(load):
    animation = load(document(sign('<hnm_head tag="SH"/>')))
    sideways = moves(animation, "9.3")[0, :, X]
    assert np.count_nonzero(np.diff(np.sign(sideways[abs(sideways) > 5]))) == 3

    animation = load(document(sign('<hnm_eyelids tag="BB"/>')))
    lowest = moves(animation, "3.1")[0, :, Y].argmin() / 20
    assert lowest == pytest.approx(animation.speech.words[0].end, abs=0.1)


def test_every_code_uses_channels_that_the_head_has():
    ramps = (ramp for driver in load_head("woman").drivers for ramp in driver)
    known = {name for ramp in ramps for name in ramp.channels}.union(HEAD_TURN, LIP_CONTACTS)
    for table in ("BROWS", "LIDS", "HEAD", "GAZE", "NOSE", "MOUTH"):
        for code, steps in getattr(nonmanuals, table).items():
            assert {name for s in steps if not isinstance(s, str) for name in s} <= known, code


def gestural(tiers):
    return document(
        f"<hamgestural_sign gloss='A'><sign_nonmanual>{tiers}</sign_nonmanual></hamgestural_sign>"
    )


def test_the_gestural_form_plays_as_the_hamnosys_form_does(load):
    one = load(
        document(
            sign('<hnm_eyebrows tag="rb"/><hnm_eyelids tag="WB"/><hnm_mouthpicture picture="pa"/>')
        )
    )
    other = load(
        gestural(
            '<facialexpr_tier><facial_expr_par><eye_brows movement="RB"/><eye_lids movement="WB"/>'
            "</facial_expr_par></facialexpr_tier>"
            '<mouthing_tier><mouth_picture picture="pa"/></mouthing_tier>'
        )
    )
    assert one.motion.channels == other.motion.channels
    assert np.array_equal(one.motion.values, other.motion.values)


def test_the_movements_of_a_tier_follow_each_other(load):
    turns = '<head_movement movement="SL"/><head_movement movement="SR" amount="0.5"/>'
    yaw = load(gestural(f"<head_tier>{turns}</head_tier>")).motion["head_yaw"]
    assert yaw.argmax() < yaw.argmin()
    assert yaw.min() == pytest.approx(-yaw.max() / 2)


@pytest.mark.parametrize(
    ("attributes", "seconds"),
    [("", 0.6), ('duration="2"', 2), ('speed="2"', 0.3), ('timescale="2"', 1.2)],
)
def test_a_sign_may_set_its_own_pace(load, attributes, seconds):
    (word,) = load(document(sign("", attributes=f'gloss="A" {attributes}'))).speech.words
    assert word.end - word.start == pytest.approx(seconds)


def test_brows_that_are_grammar_win_over_an_emotion(load):
    question = document(sign('<hnm_eyebrows tag="RB"/>'))
    plain, angry = (moves(load(question, emotion=name), "4.1")[0] for name in (None, "anger"))
    middle = len(plain) // 2
    assert angry[middle, Y] == pytest.approx(plain[middle, Y], abs=0.7)


def test_one_line_says_what_was_left_out(tmp_path, capsys):
    faces = ('<hnm_shoulder tag="UB"/>', '<hnm_mouthgesture tag="C09"/><hnm_nose tag=""/>')
    path = tmp_path / "in.sigml"
    path.write_text(document(*(sign(face, HANDS) for face in faces * 2)))
    assert main(["convert", str(path), "-o", f"{path}.fap", "-o", f"{path}.vtt"]) == 0
    assert capsys.readouterr().err == (
        f"mimika: {path}: the hands were left out; "
        "not played: shoulders UB (line 2), mouth gesture C09 (line 3)\n"
    )


def test_python_gets_a_warning_only_if_something_was_left_out(load):
    with pytest.warns(UnplayedWarning, match=r"not played: mouth picture \$\$ \(line 2\)$"):
        load(document(sign('<hnm_mouthpicture picture="$$"/>')))
    with warnings.catch_warnings(action="error"):
        load(document(sign('<hnm_head tag="NO"/>', "<hamnosys_manual/>")))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1", "windows-1252"])
def test_a_declared_encoding_is_honoured(load, encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n'
    text = declaration + document(sign("", attributes='gloss="CAFÉ"'))
    assert load(text, encoding).speech.words[0].text == "CAFÉ"


def test_an_undeclared_code_page_is_named(load):
    with pytest.raises(mimika.MimikaError, match="line 2: not Unicode text; save it as UTF-8"):
        load(document(sign("", attributes='gloss="CAFÉ"')), "windows-1252")


def test_a_named_dtd_is_never_opened(load, tmp_path):
    (tmp_path / "sigml.dtd").write_text('<!ENTITY word "SECRET">')
    doctype = f'<!DOCTYPE sigml SYSTEM "{tmp_path / "sigml.dtd"}">'
    animation = load(doctype + document(sign("", attributes='gloss="A&word;"')))
    assert animation.speech.words[0].text == "A"
    with pytest.raises(mimika.MimikaError, match="entities are never expanded"):
        load(doctype + document("&word;"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document(sign('\n<hnm_eyebrow tag="RB"/>')), "line 3: unknown element .* <hnm_eyebrows>"),
        (document('<hnm_head tag="NO"/>'), "line 2: <hnm_head> cannot stand in <sigml>"),
        (document("<hns_sign>\n"), "line 3: <hns_sign>, opened on line 2, is not closed"),
        ("<sigml>", "line 1: <sigml>, opened on line 1, is not closed"),
        (document(), "line 2: there is no sign"),
        ("", "line 1: there is no sign"),
        ("{MACRO}", "line 1: not well-formed XML"),
        (document(sign("", attributes='speed="0"')), "line 2: speed must be from 0.05 to 20"),
        (document(sign("", attributes='duration="nan"')), "line 2: duration must be from"),
        ('<?xml version="1.0" encoding="klingon"?><sigml/>', "line 1: unknown encoding"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + document("&b;"), "line 1: .*never expanded"),
        (document(sign(f'<hnm_mouthpicture picture="{"a" * 201}"/>')), "line 2: .*at most 200"),
        (document(sign("", "<hamnosys_manual>" + "<a>" * 99)), "line 2: .*nested over 64 deep"),
        (document(sign('<hnm_head tag=""/>' * 50_001)), "line 2: there are over 50,000"),
        (document("<hns_sign/>" * 5000), "line 2: the signs last over 60 minutes"),
    ],
    ids=lambda text: text[-30:],
)
def test_a_fault_is_named_with_its_line(load, text, message):
    with pytest.raises(mimika.MimikaError, match=f"in.sigml, {message}"):
        load(text)


def test_a_huge_file_is_refused(load):
    with pytest.raises(mimika.MimikaError, match="larger than 20 MB"):
        load(document(sign("")) + " " * sigml.MAX_BYTES)


_PICTURES = st.text("ab@:_~'\"%=UptS .\\`", max_size=6).map(lambda s: s.replace('"', "&quot;"))
_ACTS = st.one_of(
    _PICTURES.map('<hnm_mouthpicture picture="{}"/>'.format),
    st.sampled_from(list(nonmanuals.MOUTH)).map('<hnm_mouthgesture tag="{}"/>'.format),
    st.sampled_from(list(nonmanuals.HEAD)).map('<hnm_head tag="{}" speed="0.5"/>'.format),
)


@given(st.lists(st.lists(_ACTS, max_size=4).map("".join).map(sign), min_size=1, max_size=3))
def test_any_signs_are_laid_out_in_order(signs):
    speech, gestures = lay_out(sigml.parse(document(*signs).encode())[0])
    assert len(speech.words) == len(signs)
    times = [0, *(time for p in speech.phones for time in (p.start, p.end)), speech.duration]
    assert (np.diff(times) > -1e-9).all()
    for gesture in gestures:
        assert gesture.onset <= gesture.start <= gesture.end + 1e-9 <= speech.duration


# The manual's page, and every output of its two examples.


@pytest.fixture
def page(tmp_path, monkeypatch):
    text = (Path(__file__).parents[1] / "docs" / "scripts.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)

    def examples(language):
        return re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)

    Path("mala.macro").write_text(examples("text")[0])
    Path("question.sigml").write_text(examples("xml")[0])
    return examples


def test_the_manuals_commands_run(page):
    lines = "".join(page("sh")).splitlines()
    assert len(lines) >= 4
    for line in lines:
        _, *arguments = shlex.split(line)
        assert main([*arguments, "--size", "64x64", "--fps", "4"]) == 0, line
        assert Path(arguments[-1]).stat().st_size


@pytest.mark.parametrize(
    ("source", "said"),
    [("mala.macro", ["m", "a", "l", "a"]), ("question.sigml", ["MOTHER", "HOME"])],
)
def test_every_output_takes_a_script_or_says_why_not(page, capsys, source, said):
    outputs = [
        f"-o=out.{kind}" for kind in ("mp4", "gif", "png", "vtt", "TextGrid", "fap", "macro")
    ]
    options = ["--size=64x64", "--fps=4", "--speed=0.5", "--cues", "--captions"]
    assert main(["convert", source, *outputs, *options]) == 0
    assert re.findall(r">(\w+)", Path("out.vtt").read_text()) == said
    with warnings.catch_warnings(action="ignore", category=UnplayedWarning):
        phones = mimika.load(source).speech.phones
    slowed = [
        replace(p, start=pytest.approx(2 * p.start), end=pytest.approx(2 * p.end)) for p in phones
    ]
    assert list(mimika.load("out.TextGrid").speech.phones) == slowed

    capsys.readouterr()
    for output, reason in (("out.wav", "the source has no sound"), ("out.sigml", "writes only")):
        assert main(["convert", source, "-o", output]) == 2
        *_, line = capsys.readouterr().err.splitlines()
        assert reason in line
