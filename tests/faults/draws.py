"""What a seed of the edits means: several `pulumi` commands in a row, each with its edits, flags and trouble."""

import random
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tests.faults import shapes
from tests.faults.shapes import CONTAINERS, DATA, HOOKS, WIDGETS, Shape

RUNS = 8
INTERRUPTIONS = ("ctrl-c", "killed")
REPLACEMENTS = ("--replace", "taint")

# Each of these tables gives the weights of one draw.
_VERBS = {"up": 14, "destroy": 4, "refresh": 2}
_EDITS = {
    shapes.drop_component: 7,
    shapes.drop_object: 5,
    shapes.drop_container_alone: 2,
    shapes.drop_all: 3,
    shapes.restore: 1,
    shapes.move_object: 4,
    shapes.rename_component: 3,
    shapes.change_role: 2,
    shapes.change_api_version: 3,
    shapes.change_retain: 3,
    shapes.upgrade: 6,
    shapes.drop_own: 3,
    shapes.rename_own: 3,
}
_AIMS = {
    "up": {"": 14, "--replace": 4, "taint": 3, "--target": 1, "--target-dependents": 2, "--exclude": 2},
    "destroy": {"": 8, "--target": 1, "--target-dependents": 2, "--exclude": 1},
    "refresh": {"": 4, "--target": 1, "--exclude": 1},
}
_TROUBLES = {
    "up": {"": 14, "ctrl-c": 2, "killed": 3, "was-unwell": 1, "fails": 1, "apply-refused": 1, "delete-refused": 1},
    "destroy": {"": 6, "ctrl-c": 2, "killed": 2, "delete-refused": 1},
    "refresh": {"": 1},
}
_UNIQUE = ("store", "crd", *shapes.SIBLINGS)
_CALLS = {"start": 1, "look": 40, "write": 14, "reply": 14}
"""With the highest number that is drawn for each."""


class Moment(NamedTuple):
    """Before the command, before one of Slipway's calls, or before or after one of the provider's writes."""

    call: str
    number: int

    def __str__(self):
        return "the start" if self.call == "start" else f"{self.call} {self.number}"


class Arrival(NamedTuple):
    """Something that another person adds to the cluster."""

    what: str
    """A `tenant` of a Namespace or the CRD, a `namesake` of an object, or a `label` or `key` on one."""
    subject: str
    moment: Moment
    stays: bool
    """Whether it is left there for the next run too. A field always stays."""

    def __str__(self):
        return f"a {self.what} of {self.subject} at {self.moment}"


@dataclass
class Run:
    """One command. The defaults make a plain `up`."""

    shape: Shape
    verb: str = "up"
    edits: list[str] = field(default_factory=list)
    release: int = 0
    flags: list[str] = field(default_factory=lambda: ["--skip-preview"])
    aim: str = ""
    """A flag that takes a resource, or `taint`."""
    subject: str = ""
    """That resource: an object, `component NAME`, or `gate NUMBER` or `provider NUMBER` among the state's."""
    named: list[str] = field(default_factory=list)
    """The objects in SLIPWAY_ALLOW_DELETE."""
    allows_empty: bool = False
    cluster: str = ""
    """The kubeconfig points to another cluster, which has `namesakes` or `copies` of the stack's objects."""
    trouble: str = ""
    moment: Moment = Moment("start", 1)  # noqa: RUF009 (a tuple)
    """Of an interruption."""
    widget: str = ""
    """The one that was unwell, or that fails."""
    arrivals: list[Arrival] = field(default_factory=list)

    def __str__(self):
        command = " ".join(filter(None, [self.verb, *self.flags, self.aim, self.subject]))
        trouble = f"{self.trouble} at {self.moment}" if self.trouble in INTERRUPTIONS else self.trouble
        words = [
            *self.edits,
            self.named and f"naming {' and '.join(self.named)}",
            self.allows_empty and "allowing that",
            self.cluster and f"on a cluster with {self.cluster}",
            f"{self.widget} {trouble}".strip(),
            *map(str, self.arrivals),
        ]
        return "; ".join(filter(None, [command, *words]))


def runs(seed):
    dice = random.Random(f"edits {seed}")
    # They need a second pulumi-kubernetes, which makes each run slower.
    own = {"own-a": "db", "own-b": "docs", "own-c": "own-b"} if seed % 4 == 0 else {}
    siblings = shapes.SIBLINGS if seed % 2 == 0 else ()
    first = Run(Shape(shapes.first_parts(siblings), own, owns_claims=dice.random() < 0.5, siblings=siblings))
    _draw_trouble(first, [], dice)
    _draw_arrivals(first, [], dice)
    made = [first]
    shape = first.shape
    given_up = []
    is_gone = _may_stop(first)  # a guess that steers the draws, and on which no check relies
    while len(made) < RUNS:
        last = made[-1]
        if dice.random() < (0.25 if last.trouble and not last.cluster else 0.06):
            run = _on_another_cluster(last, dice)
        elif last.trouble in INTERRUPTIONS:
            run = replace(last, edits=["resumed"], trouble="", arrivals=[])
            _draw_arrivals(run, [] if is_gone and run.verb == "up" else shape.objects, dice)
        else:
            run = _draw_run(shape, last, dice, is_gone=is_gone and dice.random() < 0.8)
        if run.verb == "up":
            # A run that was to delete data may not have got that far.
            run.named = list(dict.fromkeys([*run.named, *(name for name in given_up if name not in run.shape.objects)]))
        made.append(run)
        # As a user would, take back an edit that is refused. Otherwise all later runs would be.
        if not (run.cluster or _deserves_refusal(run, shape)):
            shape = run.shape
            given_up = [name for name in DATA if name not in shape.objects and name in (*given_up, *run.named)]
            if run.verb == "up":
                is_gone = not shape.objects or (is_gone and bool(run.aim or _may_stop(run)))
            elif run.verb == "destroy":
                is_gone |= not (run.aim or _may_stop(run))
    return made


def _may_stop(run):
    return bool(run.trouble) or any(arrival.what in ("tenant", "namesake") for arrival in run.arrivals)


def _deserves_refusal(run, before):
    declared = run.shape.objects
    drops_data = any(name in before.objects and name not in (*declared, *run.named) for name in DATA)
    return drops_data or not run.shape.is_whole or not (declared or run.allows_empty)


def _on_another_cluster(last, dice):
    run = Run(last.shape, _one_of({"up": 1, "destroy": 2, "refresh": 1}, dice), release=last.release + 1)
    run.cluster = dice.choice(("namesakes", "copies"))
    _draw_flags(run, dice)
    _draw_aim(run, last.shape, dice)
    return run


def _draw_run(before, last, dice, *, is_gone):
    run = Run(deepcopy(before), "up" if is_gone else _one_of(_VERBS, dice))
    run.shape.version = max(before.version, last.shape.version)
    run.release = last.release + (dice.random() < 0.8)
    if len(before.objects) < 6:
        run.edits.append(shapes.restore(run.shape, dice))
    for _ in range(dice.choice((1, 2, 3) if run.verb == "up" and not is_gone else (0, 0, 1))):
        with suppress(IndexError):
            run.edits.append(_one_of(_EDITS, dice)(run.shape, dice))
    _draw_flags(run, dice)
    if before.objects and not is_gone:
        _draw_aim(run, before, dice)
    dropped = [name for name in DATA if name in before.objects and name not in run.shape.objects]
    if run.verb == "up":
        is_replaced = run.aim in REPLACEMENTS and run.subject in before.objects
        at_stake = list(dict.fromkeys([*dropped, *[run.subject] * is_replaced]))
        run.named = dice.choice((at_stake, at_stake, at_stake, at_stake[1:], []))
        run.allows_empty = not run.shape.objects and dice.random() < 0.6
    existing = [] if is_gone else before.objects
    _draw_trouble(run, existing, dice)
    _draw_arrivals(run, existing, dice)
    return run


def _draw_flags(run, dice):
    odds = {"--skip-preview": 0.8, "--run-program": 0.4}
    if run.verb != "refresh":
        odds |= {"--refresh": 0.2, "--continue-on-error": 0.3, "--run-program": 0.2}
    run.flags = [flag for flag, odd in odds.items() if dice.random() < odd]


def _draw_aim(run, before, dice):
    run.aim = _one_of(_AIMS[run.verb], dice)
    if not run.aim:
        return
    subjects = dict.fromkeys(before.objects, 1) | {name: 3 for name in (*CONTAINERS, *DATA) if name in before.objects}
    subjects[f"gate {dice.randrange(20)}"] = 5
    if run.aim in REPLACEMENTS:
        subjects[f"provider {dice.randrange(2)}"] = 1
    else:
        subjects |= {f"component {name}": 2 for name in before.parts}
    run.subject = _one_of(subjects, dice)


def _draw_trouble(run, existing, dice):
    run.trouble = _one_of(_TROUBLES[run.verb], dice)
    widgets = [name for name in WIDGETS if name in run.shape.objects and (name in existing or run.trouble == "fails")]
    if run.trouble in INTERRUPTIONS:
        run.moment = _moment(dice, {"look": 1, "write": 2, "reply": 3})
    elif run.trouble in ("was-unwell", "fails"):
        run.widget = dice.choice(widgets or [""])
        run.trouble = run.widget and run.trouble
    elif run.trouble == "delete-refused" and run.verb == "up":
        # With --continue-on-error, Pulumi hangs if the delete that begins a replacement fails.
        has_deletes = set(existing) - set(run.shape.objects) and run.aim not in REPLACEMENTS and not run.shape.own
        run.trouble = run.trouble if has_deletes else "apply-refused"


def _draw_arrivals(run, existing, dice):
    """Mostly where the run is about to act."""
    declared = [] if run.verb == "destroy" else run.shape.objects
    replaced = [run.subject] if run.aim in REPLACEMENTS else []
    staying = [name for name in declared if name in existing]
    choices = {("tenant", name): 1 if name in staying else 8 for name in CONTAINERS if name in existing}
    choices |= {("tenant", name): 8 for name in replaced if name in CONTAINERS}
    choices |= {("label", name): 1 for name in staying}
    choices |= {("key", name): 2 for name in staying if name in ("login", "web", "docs", "cache")}
    # A hook patches the StatefulSet, whoever made it, and a namesake of the CRD would be another operator.
    new = [name for name in declared if (name in replaced or name not in existing) and name not in _UNIQUE]
    new += HOOKS if any(edit.startswith("upgrade") for edit in run.edits) else ()
    choices |= {("namesake", name): 2 for name in new}
    count = dice.choice((0, 1, 1, 2, 2, 3) if existing else (0, 0, 1)) if choices else 0
    calls = {"start": 2, "look": 3} | ({} if run.verb == "refresh" else {"write": 2, "reply": 2})
    for what, subject in dict.fromkeys(_one_of(choices, dice) for _ in range(count)):
        moment = _moment(dice, calls)
        odds_of_staying = 0.4 if what == "tenant" else 0.2
        run.arrivals.append(Arrival(what, subject, moment, dice.random() < odds_of_staying))


def _moment(dice, weights):
    call = _one_of(weights, dice)
    # More often early, since many runs are short.
    return Moment(call, min(dice.randint(1, _CALLS[call]) for _ in range(2)))


def _one_of(weights, dice):
    return dice.choices(list(weights), list(weights.values()))[0]
