"""Ctrl-C ends a command in one way, wherever it strikes."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from mimika.errors import MimikaError

_SOON = 0.01  # seconds


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise `KeyboardInterrupt` at Ctrl-C, and at a polite kill, which then clears up as well.

    A library that is loading may print it, or turn it into another error, and Python drops one that
    strikes in a finaliser or in a callback from C.
    """
    heard, usual_hook = [], sys.unraisablehook

    def interrupt(number: int, _: object) -> None:
        heard.append(number)
        sys.excepthook = lambda *_: None  # through which C code prints an error
        raise KeyboardInterrupt

    def try_again(dropped: "sys.UnraisableHookArgs") -> None:
        if heard and dropped.exc_type is KeyboardInterrupt:
            timer = threading.Timer(_SOON, signal.raise_signal, heard[-1:])
            stack.callback(timer.cancel)
            timer.start()
        else:
            usual_hook(dropped)

    with ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, interrupt))
        stack.callback(setattr, sys, "excepthook", sys.excepthook)
        sys.unraisablehook = try_again
        stack.callback(setattr, sys, "unraisablehook", usual_hook)
        try:
            yield
        except Exception as error:
            # `sync -` goes on after Ctrl-C, and may then have something to say.
            if heard and not isinstance(error, MimikaError):
                raise KeyboardInterrupt from None
            raise
