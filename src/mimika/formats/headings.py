"""What people call the columns of a list of words, in the five languages of the interface."""

import re
from unicodedata import normalize

_HEADINGS = {
    "text": "(word|text|item|sentence|phrase|transcript|palavra|texto|frase|sentença)s?|transcrição"
    "|szó|szavak|szöveg|mondat(ok)?|слов[оа]|текст|речення|фраз[аи]|词|词语|单词|句子|文本",
    "topic": "(topic|theme|tema|tópico|assunto|categoria)s?|category|téma(kör)?|kategória"
    "|тема|категорія|主题|话题|类别",
    "name": "(name|nome)s?|név|назва|ім['’ʼ]я|名称|名字",
    "lang": "language|idioma|língua|nyelv|мова|语言",
    "audio": "(recording|áudio)s?|gravação|(hang)?felvétel|(аудіо)?запис|аудіо|录音|音频",
}


def meaning(heading: str) -> str:
    """Mimika's name for a column whose heading is in lower case, or else the heading itself."""
    composed = normalize("NFC", heading)
    return next((n for n, words in _HEADINGS.items() if re.fullmatch(words, composed)), heading)
