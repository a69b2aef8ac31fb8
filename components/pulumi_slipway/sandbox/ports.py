"""Free loopback ports."""

import random
import socket
from collections.abc import Sequence

LOOPBACK = "127.0.0.1"
# Below Linux's ephemeral range, so that no outgoing connection takes a port before its server binds it.
_RANGE = range(12000, 30000)


def free_ports(count: int, preferred: Sequence[int] = ()) -> list[int]:
    """Distinct free ports. Each of `preferred` keeps its position if it is still free."""
    chosen: list[int] = []
    for index in range(count):
        port = preferred[index] if index < len(preferred) else random.choice(_RANGE)
        while port in chosen or not is_free(port):
            port = random.choice(_RANGE)
        chosen.append(port)
    return chosen


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
        except OSError:
            return False
        return True
