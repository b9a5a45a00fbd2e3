"""Marks are told from text, and a bad one gets its line."""

import time
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mimika import MimikaError
from mimika.motion.acting import read_marked
from mimika.speech.markup import DEEPEST
from mimika.speech.words import MAX_CHARACTERS


def covered(text):
    marked = read_marked(text)
    return [(mark.element, marked.text[mark.start : mark.end].strip()) for mark in marked.marks]


@pytest.mark.parametrize(
    "text",
    [
        "a < b & c > d",
        "if a<b and c>d",
        "x<rate and rate>y",
        "I <3 you",
        "AT&T &amp; co &#65; &joy;",
        "Write to <ann@example.org> or press <Enter>",
        "a List<String> of <> and <- arrows ->",
        "the letters <p> and <s>",
    ],
)
def test_plain_text_stays_as_it_is(text):
    marked = read_marked(text)
    assert (marked.text, marked.marks) == (text, ())
    assert read_marked(f"<blink/>{text}").text == text


@pytest.mark.parametrize(
    "text",
    [
        "<emotion name='joy' strength='0.5'>Hi</emotion>",
        "<EMOTION Name=“joy” STRENGTH=“50%”>Hi</Emotion>",
        "<emotion name=joy strength=0,5>Hi</emotion >",
        '\ufeff<mimika:emotion\r\n  name = "joy"\r\n  strength=".5">Hi</mimika:emotion>',
    ],
)
def test_a_mark_is_read_as_people_type_it(text):
    marked = read_marked(text)
    (mark,) = marked.marks
    assert (marked.text, mark.name, mark.strength, mark.start, mark.end) == ("Hi", "joy", 0.5, 0, 2)


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("one<break/>two", "one two"),
        ("un<emphasis>believable</emphasis>", "unbelievable"),
        ("Yes <nod/>. Good", "Yes. Good"),
        ("你<nod/>好", "你好"),
        ("a <!-- <nod> --> b", "a  b"),
        ("<![CDATA[<nod/>]]>", "<nod/>"),
        ("<speak>A &amp; B &lt;nod/&gt; &#233;</speak>", "A & B <nod/> é"),
    ],
)
def test_the_text_that_is_left(text, plain):
    assert read_marked(text).text == plain


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("swordfish")
    laughs = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    outside = f'<!ENTITY file SYSTEM "{(tmp_path / "secret").as_uri()}">'
    doctype = f'<!DOCTYPE speak [<!ENTITY e0 "ha">{laughs}{outside}]>'
    text = f'<?xml version="1.0"?>{doctype}<speak>&e0; &e9; &file;</speak>'
    assert read_marked(text).text == "&e0; &e9; &file;"


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ('<emotoin name="joy">a</emotoin>', "unknown element <emotoin>: did you mean <emotion>?"),
        ("<blnk/>", "did you mean <blink>?"),
        ('<emotion name="jyo">a</emotion>', "unknown emotion 'jyo': did you mean joy?"),
        ('<marker name="negatoin">a</marker>', "did you mean negation?"),
        ('<muscle name="risorus"/>', "unknown muscle 'risorus': did you mean risorius?"),
        ('<gaze direction="lfet"/>', "did you mean left?"),
        ('<nod strenght="1"/>', "did you mean strength?"),
        ('<prosody pitch="high">a</prosody>', "it takes only rate"),
        ('<emotion name="joy">a\nb', "<emotion> is never closed"),
        ("<nod> a", "write /> in place of >"),
        ('<emotion name="joy"', "cannot read"),
        ("a</emphasis>", "closes nothing"),
        ('<emphasis><gaze direction="up">a</emphasis></gaze>', "<gaze> of line 3 is unclosed"),
        ("<emotion>a</emotion>", 'needs name="..."'),
        ('<break time="-1s"/>', "runs backwards"),
        ('<break time="500"/>', "with its unit"),
        ('<break time="61s"/>', "longer than 60s"),
        ('<break time="60s"/>' * 61, "more than 60 minutes"),
        ('<nod strength="2"/>', "not from 0 to 1"),
        ('<prosody rate="10%">a</prosody>', "not from 25% to 200%"),
        ('<phoneme ph="t@">a</phoneme>', "is not IPA"),
        ('<phoneme ph="kæt">cat</phoneme>s', "only part of a word"),
        ('<speak xml:lang="elvish">a</speak>', "unknown language"),
        ("<emphasis>" * (DEEPEST + 1), f"more than {DEEPEST} deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_mark_gets_its_line(bad, message):
    with pytest.raises(MimikaError) as caught:
        read_marked(f"One <blink/>\r\n<!-- <nod> <blnk/> -->\r\nthree {bad}")
    assert str(caught.value).startswith("line 3: ") and message in str(caught.value)


@pytest.mark.parametrize(
    "piece", ["<", "<a ", "<a b=c ", "<!--", "<![CDATA[", "<!DOCTYPE [", '<!ENTITY "', "a<nod/>"]
)
def test_the_longest_text_is_read_quickly_and_a_longer_one_is_refused(piece):
    text = piece * (MAX_CHARACTERS // len(piece))
    started = time.process_time()
    assert read_marked(text).text
    assert time.process_time() - started < 5
    with pytest.raises(MimikaError, match="longer than"):
        read_marked(text + piece)


OPENINGS = ['emotion name="joy"', 'marker name="topic"', "emphasis", 'prosody rate="slow"']
TREES = st.recursive(
    st.text("abé你<>&'", min_size=1, max_size=5).map(lambda word: f" {escape(word)} "),
    lambda inner: st.builds(
        lambda tag, parts: f"<{tag}>{''.join(parts)}</{tag.split()[0]}>",
        st.sampled_from(OPENINGS),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=8,
)


@given(TREES)
def test_well_formed_marks_cover_what_an_xml_parser_says(tree):
    text = f"<speak>{tree}</speak>"
    _, *elements = ElementTree.fromstring(text).iter()
    wanted = [(each.tag, "".join(each.itertext()).split()) for each in elements]
    assert [(element, words.split()) for element, words in covered(text)] == wanted
