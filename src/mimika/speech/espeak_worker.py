"""The process that holds espeak-ng. `espeak.py` starts it, and says why it stands apart.

It imports only the standard library, and answers one marshalled request after another.
"""

import ctypes
import marshal
import os
import sys

# From espeak-ng's speak_lib.h.
SYNCHRONOUS, PHONEME_EVENTS, DONT_EXIT = 2, 0x1, 0x8000
UTF8, PHONEME_INPUT, IPA = 0x1, 0x100, 0x2
END_OF_EVENTS, PHONEME_EVENT = 0, 7
RATE = 1

SIZE_BYTES = 4
"""Each answer comes after its size."""


class Event(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("message", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("milliseconds", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("name", ctypes.c_char * 8),
    )


Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(Event))


class Library:
    """espeak-ng, with its data in the folder `espeak-ng-data` of the working directory."""

    def __init__(self, path: str) -> None:
        self.lib = ctypes.CDLL(path)
        self.lib.espeak_TextToPhonemes.restype = ctypes.c_char_p
        if self.lib.espeak_Initialize(SYNCHRONOUS, 0, b".", PHONEME_EVENTS | DONT_EXIT) <= 0:
            raise OSError("espeak-ng cannot read its data")
        self.lib.espeak_ng_SetRandSeed(ctypes.c_long(1))  # or noise is seeded by the clock
        self.voice = ""

    def use(self, voice: str) -> None:
        if voice != self.voice and self.lib.espeak_SetVoiceByName(voice.encode()):
            raise OSError(f"espeak-ng has no voice {voice}")
        self.voice = voice

    def transcribe(self, text: str) -> tuple[str, str]:
        return self._phonemes(text, 0), self._phonemes(text, IPA)

    def _phonemes(self, text: str, alphabet: int) -> str:
        encoded, clauses = text.encode(), []
        rest = ctypes.c_char_p(encoded)
        while rest.value:
            mode = alphabet | ord("\t") << 8
            clauses.append(self.lib.espeak_TextToPhonemes(ctypes.byref(rest), UTF8, mode) or b"")
        return b" ".join(clauses).decode(errors="ignore")

    def synthesize(self, text: str, words_per_minute: int) -> tuple[bytes, list[tuple[str, int]]]:
        sound, marks = bytearray(), []

        def receive(samples: int, count: int, events: "ctypes._Pointer[Event]") -> int:
            if count:
                sound.extend(ctypes.string_at(samples, 2 * count))
            index = 0
            while (event := events[index]).type != END_OF_EVENTS:
                if event.type == PHONEME_EVENT:
                    marks.append((event.name.decode(errors="ignore"), event.sample))
                index += 1
            return 0

        callback, encoded = Callback(receive), text.encode()
        self.lib.espeak_SetSynthCallback(callback)
        self.lib.espeak_SetParameter(RATE, words_per_minute, 0)
        size = ctypes.c_size_t(len(encoded) + 1)
        self.lib.espeak_Synth(encoded, size, 0, 1, 0, UTF8 | PHONEME_INPUT, None, None)
        return bytes(sound), marks


def serve(path: str) -> None:
    def answer(value: bool | tuple[str, str] | tuple[bytes, list[tuple[str, int]]]) -> None:
        data = marshal.dumps(value)
        answers.write(len(data).to_bytes(SIZE_BYTES) + data)
        answers.flush()

    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # espeak-ng prints warnings, which must not mix with the answers
    library = Library(path)
    while sys.platform != "win32" and os.fork():
        if os.wait()[1]:
            return
    requests = os.fdopen(0, "rb")
    while requests.peek():
        method, voice, *arguments = marshal.load(requests)
        if method == "finish":  # the answer is whether a fresh copy will take the next text
            answer(sys.platform != "win32")
            os._exit(0)
        library.use(voice)
        answer(getattr(library, method)(*arguments))
    os._exit(1)  # the caller is gone, so no copy is to follow


if __name__ == "__main__":
    serve(sys.argv[1])
