"""What the names of things suggest."""

import re
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+")
_MEANINGLESS = frozenset(
    {"io", "com", "org", "net", "dev", "sh", "co", "k8s", "x", "sigs", "example", "operator", "operators", "api"}
)


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """The lower-case words of a name in camelCase, SNAKE_CASE, kebab-case or dots."""
    return tuple(word.lower() for word in _WORD.findall(name))


def likeness(api_group: str, name: str) -> int:
    """How many telling words of an API group begin or end a word of the name, as `ray.io` does in `kuberay`."""
    return sum(
        any(word == own or (len(own) > 2 and (word.startswith(own) or word.endswith(own))) for word in words(name))
        for own in set(words(api_group)) - _MEANINGLESS
    )


@lru_cache(maxsize=8192)
def same_family(one: str, other: str) -> bool:
    """Whether two API groups are one project's, as `s3.aws.upbound.io` and `aws.upbound.io` are."""
    if one == other:
        return True
    first, second = one.split("."), other.split(".")
    # Many unrelated projects share these domains.
    depth = 3 if first[-2:] in (["k8s", "io"], ["x-k8s", "io"], ["example", "com"], ["coreos", "com"]) else 2
    return len(first) >= depth and first[-depth:] == second[-depth:]
