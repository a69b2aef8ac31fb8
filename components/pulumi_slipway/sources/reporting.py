"""Gives a source's problems their place, and takes secrets out of them."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from pulumi_slipway.errors import InputError
from pulumi_slipway.sources.model import Context

SHORTEST_SECRET = 4
"""Anything shorter is found inside ordinary words."""


@contextmanager
def reported(context: Context) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems = error.problems
    except OSError as error:
        problems = [f"{error.filename}: {error.strerror}" if error.filename else str(error)]
    else:
        return
    causes = (problem.removeprefix(f"{context.place}: ") for problem in problems)
    raise InputError(f"{context.place}: {_masked(cause, context.secrets)}" for cause in causes) from None


def spellings(secret: str) -> set[str]:
    """How templates and error messages write a value."""
    return {secret, json.dumps(secret, ensure_ascii=False)[1:-1], base64.b64encode(secret.encode()).decode()}


def _masked(words: str, secrets: Iterable[str]) -> str:
    parts = {part.strip() for secret in secrets for part in (*spellings(secret), *secret.splitlines())}
    for part in sorted(parts, key=len, reverse=True):
        if len(part) >= SHORTEST_SECRET:
            words = words.replace(part, "[secret]")
    return words
