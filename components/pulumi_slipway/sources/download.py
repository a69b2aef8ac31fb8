"""HTTP for manifests and charts, with credentials that go only where they are meant to."""

import base64
import http.client
import ipaddress
import time
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from pulumi_slipway.errors import InputError

_MAX_BYTES = 128 * 2**20
_DELAYS = (1, 2, 4)


@dataclass(frozen=True)
class Login:
    username: str
    password: str = field(repr=False)

    @property
    def header(self) -> str:
        return "Basic " + base64.b64encode(f"{self.username}:{self.password}".encode()).decode()


class Unauthorized(InputError):
    def __init__(self, problem: str, challenge: str) -> None:
        super().__init__(problem)
        self.challenge = challenge


def shown(url: str) -> str:
    """The URL without the parts that may hold credentials."""
    scheme, _, rest = url.partition("?")[0].partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def download(url: str, authorization: str = "", accept: str = "*/*", *, retry_refusals: bool = False) -> bytes:
    """`retry_refusals` suits a file that is about to be published, and not a registry that asks for a login."""
    for delay in (*_DELAYS, None):
        try:
            return _get(url, authorization, accept)
        except urllib.error.HTTPError as error:
            with error:
                cause = f"HTTP {error.code} {error.reason}"
            if error.code in (401, 403) and not retry_refusals:
                problem = f"{shown(url)}: {cause}; check the address, `username` and `password`"
                raise Unauthorized(problem, error.headers.get("WWW-Authenticate", "")) from None
            if error.code < 500 and error.code not in (408, 429) and not retry_refusals:
                raise InputError(f"{shown(url)}: {cause}") from None
        except (ValueError, http.client.InvalidURL):
            raise InputError(f"{shown(url)}: not a valid URL") from None
        except (OSError, http.client.HTTPException) as error:
            cause = str(getattr(error, "reason", error))
        if delay:
            time.sleep(delay)
    raise InputError(f"{shown(url)}: cannot be fetched after {len(_DELAYS) + 1} tries: {cause}")


def _get(url: str, authorization: str, accept: str) -> bytes:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        raise InputError(f"{shown(url)}: not an http:// or https:// address")
    if parts.username:
        raise InputError(f"{shown(url)}: a URL cannot hold credentials; a chart takes `username` and `password`")
    request = urllib.request.Request(url, headers={"Accept": accept, "User-Agent": "slipway"})
    if authorization:
        if parts.scheme == "http" and not is_loopback(url):
            raise InputError(f"{shown(url)}: credentials are only sent over https://")
        # Registries redirect to storage on other hosts.
        request.add_unredirected_header("Authorization", authorization)
    with urllib.request.urlopen(request, timeout=30) as response:
        data: bytes = response.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise InputError(f"{shown(url)}: larger than the limit of {_MAX_BYTES // 2**20} MiB")
        # A cut-off manifest still parses, and its missing objects would be deleted.
        if response.length:
            raise http.client.IncompleteRead(b"", response.length)
        return data
