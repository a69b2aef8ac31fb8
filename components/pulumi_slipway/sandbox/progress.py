"""Progress goes to standard error, so that standard output stays fit for `eval`."""

import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
