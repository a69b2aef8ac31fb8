"""Rewrites a template so that Helm's random functions give slots, and its clock stands still.

Only a copy is rewritten, to learn what each generated text is made of. What is applied comes from the chart itself.
"""

import re
from collections.abc import Mapping

FILE = "templates/_slipway.tpl"
DEFINITIONS = """
{{- define "slipway.random" }}{{ repeat (int (first .)) "^" }}{{ end }}
{{- define "slipway.id" }}{{ printf "%v" . | sha256sum | trunc 16 }}{{ end }}
{{- define "slipway.links" }}
  {{- $given := printf "%v" . }}
  {{- range regexFindAll `\\^+` $given -1 }},r{{ len . }}{{ end }}
  {{- range regexFindAll `[\\w,]+⟧` $given -1 }},{{ trimSuffix "⟧" . }}{{ end }}
{{- end }}
{{- define "slipway.hash" }}⟦made:{{ include "slipway.id" . }}:{{ include "slipway.links" . }}⟧{{ end }}
{{- define "slipway.pair" }}
  {{- $id := include "slipway.id" . }}
  {{- $links := print $id (include "slipway.links" .) }}
  {{- dict "Cert" (printf "⟦made:%s.cert:%s⟧" $id $links) "Key" (printf "⟦made:%s.key:%s⟧" $id $links) | toJson }}
{{- end }}
{{- define "slipway.key" }}⟦random::key⟧{{ end }}
""".encode()

_RANDOM = ("randAlphaNum", "randAlpha", "randAscii", "randNumeric", "randBytes")
_PAIRS = ("genCA", "genSelfSignedCert", "genSignedCert")
STEADY = {"now": "(toDate `2006` `2001`)", "ago": "list {} | len", "keys": "keys {} | sortAlpha"}
"""For what differs between renderings but is no secret. `{}` stands for the arguments."""
SLOTS = STEADY | {
    **dict.fromkeys(_RANDOM, "list {} | include `slipway.random`"),
    **dict.fromkeys(("htpasswd", "bcrypt", "encryptAES"), "list {} | include `slipway.hash`"),
    **{name + more: "list {} | include `slipway.pair` | fromJson" for name in _PAIRS for more in ("", "WithKey")},
    "genPrivateKey": "list {} | include `slipway.key`",
    "randInt": "min {}",
    "shuffle": "toString {}",
    "uuidv4": "(repeat 36 `^`)",
}

_QUOTED = r"""/\*.*?\*/|"(?:[^"\\\n]|\\.)*"|`[^`]*`|'(?:[^'\\\n]|\\.)+'"""
_ACTION = re.compile(rf"\{{\{{(?:{_QUOTED}|[^\"`'}}]|\}}(?!\}}))*+\}}\}}", re.DOTALL)
_TOKEN = re.compile(rf"{_QUOTED}|[.$]?\w+|\s+-\}}\}}|\}}\}}|.", re.DOTALL)
_COMMENT = re.compile(r"\{\{(- )?/\*")
_RARE_NAMES = re.compile("|".join(name for name in SLOTS if name not in STEADY))
_COMMON_NAMES = re.compile(r"\{\{[^}]*?(?<![\w.$])(?:now|ago|keys|values|date\w*|htmlDate\w*)\b")


def may_generate(words: str) -> bool:
    if _RARE_NAMES.search(words):
        return True
    # Comments often speak of `values`.
    return bool(_COMMON_NAMES.search(_ACTION.sub(lambda action: "" if _COMMENT.match(action[0]) else action[0], words)))


def rewritten(template: str, stand_ins: Mapping[str, str]) -> str:
    names = re.compile("|".join(stand_ins))
    if not names.search(template):
        return template
    return _ACTION.sub(lambda found: _in_action(found[0], stand_ins) if names.search(found[0]) else found[0], template)


def _in_action(action: str, stand_ins: Mapping[str, str]) -> str:
    written = []
    endings = [""]  # for each open parenthesis, what follows the arguments of its present command
    for token in _TOKEN.findall(action):
        if token in ("|", ")") or token.endswith("}}"):
            written.append(endings[-1])
            endings[-1] = ""
        if token == "(":
            endings.append("")
        elif token == ")" and endings[1:]:
            endings.pop()
        start, _, ending = stand_ins[token].partition("{}") if token in stand_ins else (token, "", "")
        written.append(start)
        endings[-1] += ending
    return "".join(written)
