"""Praat's TextGrid, and users' text files."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid as praatio

from mimika.errors import MimikaError
from mimika.formats import textgrid
from mimika.formats.text import read_text
from mimika.speech.synthesis import speak
from mimika.speech.timeline import Phone, Speech, Word


def grid(tiers):
    """The short form, for tiers whose labels are parted by "|" and last a second each."""
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", 0, 9, "<exists>"]
    lines.append(len(tiers))
    for name, labels in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, 9, labels.count("|") + 1]
        for second, label in enumerate(labels.split("|")):
            lines += [second, second + 1, f'"{label}"']
    return "".join(f"{line}\n" for line in lines)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "take.TextGrid").write_bytes(text.encode(encoding))
        return textgrid.read(tmp_path / "take.TextGrid")

    return read


def transcript(speech):
    return " ".join("ˈ" * bool(phone.stressed) + phone.ipa for phone in speech.phones)


@pytest.mark.parametrize(
    ("labels", "phones"),
    [
        ("SIL|B|AA1|B|AH0|sp|Y|ER0|spn", "b ˈɑ b ə j ɚ"),
        ("sil|y|uw|r|ah|ng", "j u ɹ ʌ ŋ"),
        ("HH_B|AY1_E", "h ˈaɪ"),
        ("R|IH1|PT", "ɹ ˈɪ p t"),
        ("M", "m"),
        ("y|r|a", "y r a"),
        ("|pʰ|aj|t̠ʃ|ˈoʊ|ɐ̃|spn", "pʰ a j t̠ʃ ˈoʊ ɐ̃"),
        ("m|a˥˩|g|i:", "m a ɡ iː"),
        ("t_S|a:|J\\|@|?", "tʃ aː ɟ ə ʔ"),
    ],
)
def test_alphabets(read, labels, phones):
    assert transcript(read(grid({"phones": labels}))) == phones


def test_stress_is_unknown_unless_the_file_gives_it(read):
    def stresses(labels):
        return [phone.stressed for phone in read(grid({"phones": labels})).phones]

    assert stresses("B|AA|AH") == stresses("b|ɑ|ə") == [None, None, None]
    assert stresses("B|AA2|AH0") == stresses("b|ˈɑ|ə") == [None, True, False]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(read, encoding, line_end):
    speech = read(grid({"Words": "|fő", "Phones": "f|øː"}).replace("\n", line_end), encoding)
    assert speech.phones == (Phone("f", 0, 1), Phone("øː", 1, 2))
    assert speech.words == (Word("fő", 1, 2),)
    assert speech.duration == 9


def test_the_first_speaker_is_taken_with_their_own_words(read):
    tiers = {"Bo - words": "no", "Wordsworth - phones": "M|IY1", "Bo - phones": "N|OW1"}
    speech = read(grid(tiers | {"Wordsworth - words": "me"}))
    assert (transcript(speech), speech.words[0].text) == ("m ˈi", "me")


GOOD = grid({"phones": "B|AA1|D"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOOD.replace('"D"', '"QX"'), "line 19, at 2.000 s .*'QX' is not ARPAbet"),
        (grid({"phones": "ə|b$"}), r"line 16, .*'\$'"),
        (GOOD.replace('1\n2\n"AA1"', '2\n1\n"AA1"'), "line 16: time runs backwards"),
        (GOOD.replace('1\n2\n"AA1"', '0.5\n2\n"AA1"'), "line 16: time runs backwards"),
        (GOOD.replace('3\n"D"', '1e999\n"D"'), "line 20: expected a number"),
        (GOOD.replace('3\n"D"', '1e9\n"D"'), "6 hours"),
        (GOOD.replace("9\n3\n", "9\n2\n"), "more intervals"),
        (GOOD[:-6], "ends too soon"),
        (grid({"words": "hello"}), "no phones"),
        (grid({"phones": "|sil"}), "no phones"),
        ("", "not a TextGrid"),
    ],
)
def test_a_fault_names_its_place(read, text, message):
    with pytest.raises(MimikaError, match=f"take.TextGrid, .*{message}"):
        read(text)


@given(st.integers(0, len(GOOD)), st.integers(0, 3), st.text('019."-e\n[!ə', max_size=3))
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, place, length, damage):
    path = tmp_path_factory.getbasetemp() / "damaged.TextGrid"
    path.write_text(GOOD[:place] + damage + GOOD[place + length :], encoding="utf-8")
    try:
        speech = textgrid.read(path)
    except MimikaError as error:
        assert "\n" not in str(error)
    else:
        assert all(0 <= phone.start < phone.end <= speech.duration for phone in speech.phones)


@pytest.mark.parametrize(
    ("lang", "text"),
    [
        ("en", 'She said "sil", [twice]! An hour, a button.'),
        ("pt-BR", "Mãe, põe muito pão"),
        ("pt-BR", "me"),
        ("hu", "Kettő hamvas"),
        ("uk", "Він сміється"),
        ("zh", "吃鱼，哪儿"),
    ],
)
def test_what_is_written_reads_back_here_and_in_praatio(tmp_path, lang, text):
    speech, path = speak(text, lang=lang), tmp_path / "take.TextGrid"
    textgrid.write(speech, path)
    again = textgrid.read(path)
    assert (again.phones, again.words) == (speech.phones, speech.words)
    assert again.duration == speech.duration
    theirs = praatio.openTextgrid(path, includeEmptyIntervals=False, reportingMode="error")
    assert [tuple(entry) for entry in theirs.getTier("words").entries] == [
        (word.start, word.end, word.text) for word in speech.words
    ]
    assert len(theirs.getTier("phones").entries) == len(speech.phones)


def test_speech_without_words_reads_back(tmp_path):
    speech = Speech((Phone("m", 0.00001, 0.1), Phone("a", 0.2, 0.3)), (), 0.3)
    textgrid.write(speech, tmp_path / "take.TextGrid")
    again = textgrid.read(tmp_path / "take.TextGrid")
    assert (again.phones, again.words) == (speech.phones, ())


def test_a_tier_of_points_serves_where_there_is_no_other(read):
    head = GOOD[: GOOD.index('"IntervalTier"')]
    speech = read(head + '"TextTier" "phoneme" 0 9 2  1 "m"  1.1 "a"')
    assert [(p.ipa, p.start, round(p.end, 6)) for p in speech.phones] == [
        ("m", 1, 1.1),
        ("a", 1.1, 1.3),
    ]


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "phones", "first_word", "duration"),
    [
        ("mary_short_ipa", "m ə r i r o l d", "mary", 1.869687),
        ("bobby_phones_long", "b ˈɑ b i ɹ ˈɪ p t", None, 1.194625),
        ("gorman_long_format", "ɹ ˈaɪ t ð ˈɛ n", "RIGHT", 63.66),
        ("H_long_UTF16", "j aː c i r̝ e k n u ts o", "já", 3.608),
        ("H_short_UTF16", "j aː c i r̝ e k n u ts o", "já", 3.608),
    ],
)
def test_files_from_other_programs(shared, name, phones, first_word, duration):
    speech = textgrid.read(shared / f"mpeg4/files/textgrid/{name}.TextGrid")
    assert transcript(speech).startswith(phones)
    assert next((word.text for word in speech.words), None) == first_word
    assert speech.duration == pytest.approx(duration)


def test_a_text_file_in_an_old_code_page_is_refused_with_its_line(tmp_path):
    (tmp_path / "a.txt").write_bytes("Bom dia\r\nConceição".encode("cp1252"))
    with pytest.raises(MimikaError, match=r"line 2: .*UTF-8"):
        read_text(tmp_path / "a.txt")


def test_a_missing_text_file_is_named(tmp_path):
    with pytest.raises(MimikaError, match=r"cannot read .*absent\.txt"):
        read_text(tmp_path / "absent.txt")
