"""Markers of grammar follow from the sentence. The expected markers are model-labelled."""

import re

import numpy as np
import pytest

import mimika
from mimika import MimikaError
from mimika.cli import main
from mimika.motion.acting import read_marked
from mimika.speech.languages import find_language
from mimika.speech.signing import find_markers

NAMES = {
    "Y": "yes-no-question",
    "W": "wh-question",
    "N": "negation",
    "A": "affirmation",
    "T": "topic",
}
SENTENCES = {
    "en": """
        [Y Are you coming?] | [W Where do you live?] | I [N don't like fish,] but I love rice.
        [A Yes, I am coming.] | [T As for me,] I prefer tea. | I know where he lives.
        [Y Do you know where he is?] | You're coming, [Y aren't you?] | What a day!
        Dr. Smith, [W how are you?] | Room No. 5 is free. | [W You live where?] | [W how are you]
        There is a note on the knot. | Hello. [Y Is it far?] [A Yes.] I am [N not sad.]
        [W WHERE IS IT?] | I [N can’t go.] | It is a yes or no question.""",
    "pt-BR": """
        [Y Você gosta de café?] | [W Onde você mora?] | [W Você mora onde?] | Que dia lindo!
        Eu [N não gosto de peixe.] | [A Sim, eu vou.] | [T Quanto a mim,] prefiro chá.
        Eu sei onde ele mora. | [Y Você sabe onde ele mora?] | [Y Você acha que vai chover?]
        Ele mora no Rio. | [N Ninguém veio.]""",
    "hu": """
        [Y Szereted a kávét?] | [W Hol laksz?] | [N Nem szeretem a halat.] | [A Igen, jövök.]
        [T Ami engem illet,] teát kérek. | Tudom, hol lakik. | [Y Tudod, hol lakik?]
        [W Mi a neved?] | [Y Mi megyünk?] | [W Hogy vagy?] | Igen szép.""",
    "uk": """
        [Y Ти любиш каву?] | [W Де ти живеш?] | Я [N не люблю рибу.] | [A Так, я прийду.]
        [T Щодо мене,] я люблю чай. | Я знаю, де він живе. | [Y Ти знаєш, де він живе?]
        [Y Чи ти прийдеш?] | Це так гарно. | [W Котра година?]""",
    "zh": """
        [Y 你喜欢咖啡吗？] | [W 你住在哪里？] | 我[N 不喜欢鱼。] | [A 是的，我来。]
        [T 至于我，]我喜欢茶。 | 我知道他住在哪里。 | [Y 你知道他住在哪里吗？] | [Y 你是不是学生？]
        [W 你叫什麼名字？] | 对不起。 | 他很特别。 | [W 你呢？]""",
}
LABEL = re.compile(r"\[(\w) (.*?)\]")
RAISED, FURROWED = "frontalis_major_left", "lateral_corrugator_left"


def held(animation, channel, first=0, last=-1):
    words, fps = animation.speech.words, animation.motion.fps
    frames = slice(round(words[first].start * fps) + 1, round(words[last].end * fps))
    return animation.motion[channel][frames]


@pytest.mark.parametrize("lang", SENTENCES)
def test_markers_cover_the_right_words(lang):
    for labelled in re.split(r"\s*[|\n]\s*", SENTENCES[lang].strip()):
        marked = read_marked(LABEL.sub(r"\2", labelled))
        found = find_markers(marked, find_language(lang))
        covered = [(mark.name, marked.text[mark.start : mark.end].strip()) for mark in found]
        assert covered == [(NAMES[key], words) for key, words in LABEL.findall(labelled)], labelled


@pytest.mark.parametrize("lang", SENTENCES)
def test_brows_rise_to_ask_yes_or_no_and_furrow_to_ask_more(lang):
    texts = (words for _, words in LABEL.findall(SENTENCES[lang])[:2])
    yes_no, wh = (mimika.say(text, lang=lang, signing=True, still=True) for text in texts)
    for animation, shown, other in ((yes_no, RAISED, FURROWED), (wh, FURROWED, RAISED)):
        curve = animation.motion[shown]
        assert held(animation, shown).min() == pytest.approx(curve.max()) and curve.max() > 0.3
        assert curve[0] == curve[-1] == 0 and np.abs(np.diff(curve)).max() < curve.max() / 10
        assert not animation.motion[other].any()


def test_the_head_shakes_for_no_and_nods_for_yes_and_only_with_signing():
    for text, moved, quiet in [("No, never.", "yaw", "pitch"), ("Yes, I agree.", "pitch", "yaw")]:
        motion = mimika.say(text, signing=True, still=True).motion
        turns = np.diff(motion[f"head_{moved}"])
        assert np.count_nonzero(np.diff(np.sign(turns[turns != 0]))) >= 3
        assert np.ptp(motion[f"head_{moved}"]) > 0.1 > np.ptp(motion[f"head_{quiet}"])
        assert not mimika.say(text, still=True).motion[f"head_{moved}"].any()


def test_grammar_takes_the_brows_from_emotion_and_leaves_it_the_rest():
    text = "I am very angry. Are you coming?"
    calm, angry = (mimika.say(text, signing=True, emotion=e, still=True) for e in (None, "anger"))
    assert held(angry, FURROWED, 0, 3).min() > 1
    for channel in (RAISED, FURROWED, "browDownLeft"):
        assert np.allclose(held(angry, channel, 4), held(calm, channel, 4), atol=1e-5)
    assert held(angry, "inner_labi_nasi_left", 4).min() > 0


def test_a_negative_question_keeps_both_its_brows_and_its_shake():
    both = mimika.say("Isn't it lovely?", signing=True, still=True)
    asked, denied = (mimika.say(t, signing=True, still=True) for t in ("Is it?", "Not at all."))
    assert held(both, RAISED).min() == pytest.approx(asked.motion[RAISED].max())
    assert not both.motion[FURROWED].any()
    assert np.ptp(both.motion["head_yaw"]) == pytest.approx(np.ptp(denied.motion["head_yaw"]), 0.01)


def test_a_marker_by_hand_wins():
    text = '<marker name="none">Are you sure?</marker> <marker name="wh">Tea or coffee?</marker>'
    animation = mimika.say(text, signing=True, still=True)
    assert not animation.motion[RAISED].any() and held(animation, FURROWED, 3).min() > 1


@pytest.mark.filterwarnings("ignore::mimika.TranscriptWarning")
def test_signing_on_the_command_line_and_for_a_recording(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved = []
    mimika.say("Where is my brother?").save("x.wav")
    monkeypatch.setattr(mimika.Animation, "save", lambda self, *_, **__: saved.append(self))
    for command in (["say"], ["sync", "x.wav", "--text"]):
        assert main([*command, "Where is my brother?", "--signing", "-o", "x.fap"]) == 0
        assert held(saved.pop(), FURROWED).min() > 1


def test_signing_that_cannot_be_done_is_refused():
    with pytest.raises(MimikaError, match="no rules for German"):
        mimika.say("Wo wohnst du?", lang="de", signing=True)
    with pytest.raises(MimikaError, match="signing needs the words"):
        mimika.sync("unread.wav", signing=True)
