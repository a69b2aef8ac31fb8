import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from pulumi_slipway.health import Rule
from tests.unit.health.builders import ago, cond, conds, make, told, verdict, widget

LIT = conds("Lit=True", "Dim=False/LowPower", phase="Glowing", size=3, on=True, marks={"a.b/c": "x"})


def ruled(obj, **rule):
    return verdict(obj, rules=[Rule(obj["kind"], **rule)])


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"condition": "Lit"}, "Available RuleMet"),
        ({"condition": "Dim"}, "Progressing LowPower"),
        ({"condition": "Absent"}, "Progressing RuleNotMet"),
        ({"field": "status.phase", "equals": "Glowing"}, "Available RuleMet"),
        ({"field": ".status.phase", "equals": ["Off", "Glowing"]}, "Available RuleMet"),
        ({"field": "status.phase", "equals": "Glow"}, "Progressing RuleNotMet"),
        ({"field": "status.size", "equals": 3.0}, "Available RuleMet"),
        ({"field": "status.on", "equals": 1}, "Progressing RuleNotMet"),
        ({"field": "status.conditions[Lit].status", "equals": True}, "Available RuleMet"),
        ({"field": "status.marks[a.b/c]", "equals": "x"}, "Available RuleMet"),
        ({"current": "true", "failed": "true", "in_progress": "true"}, "Progressing RuleInProgress"),
        ({"current": "true", "failed": "true", "in_progress": "false"}, "Unhealthy RuleFailed"),
        ({"current": "false", "failed": "false"}, "Progressing RuleNotMet"),
        ({"current": "status.size"}, "Progressing RuleError"),
        ({"current": "1 +"}, "Progressing RuleError"),
    ],
)
def test_rule(rule, expected):
    assert told(ruled(widget(LIT), **rule)) == expected


@pytest.mark.parametrize(
    "expression",
    [
        "status.conditions.filter(e, e.type == 'Lit').all(e, e.status == 'True')",
        "status.size > metadata.generation && kind == 'Widget'",
        "status.phase.lowerAscii() == 'glowing'",
        "status.?conditions.orValue([]).exists(c, c.?type.orValue('') == 'Lit')",
        "status.?conditions\n  .orValue([]) // none yet\n  .exists(c, c.type == 'Lit')",
        "status\n  .?size.orValue(0) == 3",
        "status.?absent.deeper.?still.orValue('x') == 'x'",
        "!status.?absent.hasValue() && status.?size.value() == 3",
        "status.marks[?'a.b/c'].orValue('') == 'x' && status.conditions[?9].type.orValue('') == ''",
        "status.conditions.filter(c, c.type == 'Lit')[0].?status.orValue('') == 'True'",
        "status.?absent.orValue(status.?size.orValue(0)) == 3",
        "has(status.?marks.absent) == false && has(status.?size)",
        "'Glowing' in [status.?phase.orValue('')] && '.?' != status.phase",
    ],
)
def test_cel(expression):
    found = ruled(widget(LIT), current=expression)
    assert told(found) == "Available RuleMet", found.message


def test_an_evaluation_error_is_shown():
    found = ruled(widget(), current="status.phase == 'Glowing'")
    assert told(found) == "Progressing RuleError"
    assert "no such field: phase" in found.message


def test_an_unmet_rule_still_shows_the_operators_complaint():
    assert "disk is full" in ruled(widget(conds(cond("Error=True", "disk is full"))), condition="Lit").message


def test_a_rule_replaces_the_judgement_of_a_built_in_kind():
    assert told(ruled(make("networking.k8s.io/v1/Ingress"), current="true")) == "Available RuleMet"


@pytest.mark.parametrize(
    ("obj", "expected"),
    [
        (widget(LIT | {"observedGeneration": 1}, generation=2), "Progressing StaleStatus"),
        (
            widget(conds(cond("Lit=True", observedGeneration=1), observedGeneration=2), generation=2),
            "Progressing StaleStatus",
        ),
        (widget(LIT, deletionTimestamp=ago(1)), "Progressing Terminating"),
    ],
)
def test_no_rule_makes_a_stale_or_deleted_object_available(obj, expected):
    assert told(ruled(obj, condition="Lit")) == expected


@pytest.mark.parametrize(
    ("other", "wins"),
    [({"name": "w"}, True), ({"namespace": "shop"}, True), ({}, False), ({"name": "x"}, False), ({"group": ""}, False)],
)
def test_the_most_specific_rule_wins(other, wins):
    rules = [Rule("Widget", group="example.com", condition="Dim"), Rule("Widget", condition="Lit", **other)]
    assert (verdict(widget(LIT), rules=rules).state == "Available") is wins


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ({}, "give one of"),
        ({"condition": "A", "current": "true"}, "not `condition` and `current`"),
        ({"field": "status.a"}, "`field` needs `equals`"),
        ({"field": "status..a", "equals": "x"}, "no path"),
        ({"condition": "A", "equals": "x"}, "`equals` needs `field`"),
        ({"condition": "A", "failed": "true"}, "need `current`"),
        ({"current": "status.a ==="}, "`current` is not valid CEL"),
        ({"current": "true", "in_progress": "f(status.?"}, "`inProgress` is not valid CEL"),
    ],
)
def test_problems(rule, problem):
    (found,) = Rule("Widget", **rule).problems()
    assert problem in found


def test_a_sound_rule_survives_json():
    rule = Rule("Widget", field="status.on", equals=[False, "no"])
    assert rule.problems() == []
    assert Rule(**json.loads(json.dumps(asdict(rule)))) == rule


def test_judging_imports_nothing_slow():
    script = (
        "import sys, datetime; from pulumi_slipway.health import *;"
        "judge({'apiVersion': 'a.b/v1', 'kind': 'C'}, Snapshot([]), datetime.datetime.now(datetime.UTC));"
        "print(sorted({'cel', 'pydantic', 'pulumi'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
