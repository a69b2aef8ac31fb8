"""Sorts what Pulumi logged into refusals, warnings and skipped checks, and withholds what may quote a secret."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pulumi_slipway.kube.objects import Object, text
from pulumi_slipway.report.steps import holds_secret, subject_of
from pulumi_slipway.state.saved import name_in

_SKIPPED = "skipped check: "
_PREFIX = re.compile(r"^(error|warning): (Preview failed: )?")
# Slipway logs these two against an object, and has masked them.
_READERS = re.compile(r"(Secret|ConfigMap)/\S+ (changes|may change), and is read by:")
_CONFLICT = re.compile(r'before hook "(\S+:)?slipway-fields" failed: ')
_IN_A_CRD = re.compile(r"[-+~] (spec|metadata)\.|and \d+ more$")
_PREAMBLE = re.compile(r'^.*?resource "urn:[^"]*" (was not|failed)[^:]*: ', re.DOTALL)
_SAYS_NOTHING = re.compile(
    r"preview failed|an unhandled error occurred: [Pp]rogram exited with non-zero exit code: \d+"
)
_FIELD = re.compile(r"[:,] \[?\.?((?:spec|metadata|data|stringData)\b[\w.\[\]/-]*): (?:[A-Z]|field not)")
_FRAME = re.compile(r'File "(?![^"]*(?:/lib/python|language-python))(?:[^"]*/)?([^"/]+)", line (\d+)')
_TO_SEE_IT = "`pulumi preview` shows it."


class Logged(NamedTuple):
    """The messages of a preview that are safe to show."""

    refusals: list[str]
    warnings: list[str]
    skipped: list[str]


def sort_out(diagnostics: Sequence[Object], steps: Sequence[Object]) -> Logged:
    """What a program prints, and its other chatter, is left out: nothing masks it."""
    by_urn = {step["urn"]: step for step in steps}
    logged = Logged([], [], [])
    for diagnostic in diagnostics:
        words, severity = _PREFIX.sub("", text(diagnostic, "message").strip()), diagnostic.get("severity")
        if severity == "warning" and words.startswith(_SKIPPED):
            logged.skipped.append(words.removeprefix(_SKIPPED))
        elif _READERS.match(words) and text(diagnostic, "urn") in by_urn:
            logged.warnings.append(words)
        elif conflict := severity == "error" and _CONFLICT.match(words):
            logged.refusals.append(words[conflict.end() :])
        elif severity in ("error", "warning") and words and not _SAYS_NOTHING.fullmatch(words):
            listed = logged.refusals if severity == "error" else logged.warnings
            listed.append(_safe(words, text(diagnostic, "urn"), by_urn))
    return Logged(*(list(dict.fromkeys(listed)) for listed in logged))


def crd_changes(diagnostics: Sequence[Object], urn: str) -> list[str]:
    """The lines that the plugin logged for a CRD, whose inputs have digests in place of those fields."""
    of_the_crd = (each for each in diagnostics if each.get("urn") == urn and each.get("severity") == "info")
    lines = (line for each in of_the_crd for line in text(each, "message").splitlines())
    return [re.sub("^~", "!", line) for line in dict.fromkeys(lines) if _IN_A_CRD.match(line)]


def _safe(words: str, urn: str, steps: Mapping[str, Object]) -> str:
    """Slipway masks its own words, and Pulumi secret config. Nothing masks a secret Output in others' words."""
    if "Traceback (most recent call last)" in words:
        place = "".join(f" at {file}:{line}" for file, line in _FRAME.findall(words)[-1:])
        return f"The program raised an exception{place}. Its text may quote a secret; {_TO_SEE_IT}"
    kind = urn.split("::")[2].rpartition("$")[2] if urn else ""
    if kind in ("", "pulumi:pulumi:Stack") or kind.startswith("slipway:"):
        return words
    step = steps.get(urn)
    if step and not holds_secret(step):
        return f"{subject_of(step)}: {_PREAMBLE.sub('', words)}"
    fields = ", ".join(dict.fromkeys(_FIELD.findall(words)))
    about = f" about {fields}" if fields else ""
    return f"{subject_of(step) if step else name_in(urn)}: the message{about} may quote a secret; {_TO_SEE_IT}"
