"""Downloads a manifest."""

import http.client
import time
import urllib.error
import urllib.request
from urllib.parse import urlsplit

from pulumi_slipway.errors import InputError
from pulumi_slipway.sources.documents import MAX_BYTES

_DELAYS = (1, 2, 4)


def shown(url: str) -> str:
    """The URL without the parts that may hold credentials."""
    scheme, _, rest = url.partition("?")[0].partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}"


def fetch(url: str) -> bytes:
    for delay in (*_DELAYS, None):
        try:
            return _download(url)
        except urllib.error.HTTPError as error:
            cause = f"HTTP {error.code} {error.reason}"
        except (ValueError, http.client.InvalidURL):
            raise InputError(f"{shown(url)}: not a valid URL") from None
        except (OSError, http.client.HTTPException) as error:
            cause = str(getattr(error, "reason", error))
        if delay:
            time.sleep(delay)
    raise InputError(f"{shown(url)}: cannot be fetched after {len(_DELAYS) + 1} tries: {cause}")


def _download(url: str) -> bytes:
    if urlsplit(url).username:
        raise InputError(f"{shown(url)}: a user name in a URL is not supported; download the file first")
    with urllib.request.urlopen(url, timeout=30) as response:
        data: bytes = response.read(MAX_BYTES + 1)
        # A cut-off manifest still parses, and its missing objects would be deleted.
        if response.length and len(data) <= MAX_BYTES:
            raise http.client.IncompleteRead(b"", response.length)
        return data
