"""Requests to stop, handled as Ctrl+C is: scratch files go, and old outputs stay whole."""

import signal
import sys

# Windows has no SIGHUP.
_REQUESTS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


def exit_cleanly_on_request() -> None:
    for number in _REQUESTS:
        # Under `nohup`, SIGHUP stays ignored.
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _exit)


def leave_stopping_to_parent() -> None:
    """A terminal or `timeout` signals every process, and one that died would leave work halfway."""
    for number in (signal.SIGINT, *_REQUESTS):
        signal.signal(number, signal.SIG_IGN)


def _exit(number: int, frame: object) -> None:
    # `timeout` sends its signal twice, and the second must not cut the cleaning short.
    if not isinstance(sys.exception(), SystemExit):
        sys.exit(128 + number)
