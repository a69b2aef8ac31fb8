"""Errors whose text is meant for the user, and is shown without a traceback."""

from collections.abc import Iterable


class SlipwayError(Exception):
    """Something is refused or cannot be done. The command line exits with 1."""


class InputError(SlipwayError):
    """Bad config, files or usage, with every problem found. The command line exits with 2."""

    def __init__(self, problems: str | Iterable[str]) -> None:
        self.problems = [problems] if isinstance(problems, str) else list(dict.fromkeys(problems))
        if len(self.problems) == 1:
            super().__init__(self.problems[0])
        else:
            super().__init__(f"{len(self.problems)} problems:" + "".join(f"\n  - {p}" for p in self.problems))
