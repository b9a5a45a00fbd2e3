"""A text with no language is English, unless it is plainly not."""

import pytest

import mimika
from mimika.errors import WrongScriptError
from mimika.speech.foreign import check_english

ENGLISH = (
    "café; naïve résumé; I flew to São Paulo with Erdős; piñata; façade; São Paulo; Erdős; "
    "Hello, João!; crème brûlée; déjà vu; açaí bowl; jamón ibérico; Gabriel García Márquez; "
    "Lech Wałęsa; pão means bread; EU BOM; Um, no; 42"
)


@pytest.mark.parametrize("text", ENGLISH.split("; "))
def test_loans_and_names_are_english(text):
    check_english(text)


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("coração", "pt-BR"),
        ("Bom dia!", "pt-BR"),
        ("Conceição, eu me lembro muito bem!", "pt-BR"),
        ("Jó reggelt kívánok", "hu"),
        ("a fűző", "hu"),
        ("mañana está aquí", "es"),
        ("dziękuję", "pl"),
        ("nǐ hǎo", "zh"),
    ],
)
def test_another_language_is_named(text, lang):
    with pytest.raises(WrongScriptError, match=f"try --lang {lang},") as caught:
        mimika.say(text)
    assert caught.value.lang == lang


def test_a_transcript_is_checked_too():
    with pytest.raises(WrongScriptError, match="pt-BR"):
        mimika.sync("unread.wav", text="coração")


@pytest.mark.parametrize(("text", "lang"), [("coração", "en"), ("/põ/", None)])
def test_english_that_is_asked_for_and_ipa_are_said(text, lang):
    assert mimika.say(text, lang=lang).lang == "en"
