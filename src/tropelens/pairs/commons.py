"""Images from Wikimedia Commons, into a folder for each word or phrase, with their credits."""

import json
import logging
import re
import time
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import Request, urlopen

from selectolax.lexbor import LexborHTMLParser

from tropelens.errors import TropelensError
from tropelens.files import read_versioned, replacing, write_versioned
from tropelens.pairs.albums import MOST_IMAGES

log = logging.getLogger(__name__)

API = "https://commons.wikimedia.org/w/api.php"
FORMAT = 1
CREDITS = "credits.json"
PER_MINUTE = 150
_SEARCH = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "generator": "search",
    "gsrnamespace": 6,
    "prop": "imageinfo",
    "iiprop": "url|size|mime|extmetadata",
    "iiurlwidth": 330,
}
_ENDINGS = {"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp"}
_PASSING_ERRORS = {"ratelimited", "maxlag", "cirrussearch-too-busy-error"}
_PASSING_STATUSES = {429, 500, 502, 503, 504}
_TRIES, _MOST_PAGES, _LONGEST_WAIT, _TIMEOUT_SECONDS = 5, 3, 600, 60
_MOST_BYTES = 10 * 2**20


class UnusableError(TropelensError):
    """Asking again would not help."""


class Commons:
    """Sends one request at a time, each with the contact that Wikimedia asks for."""

    def __init__(self, contact: str, api: str = API, per_minute: float = PER_MINUTE) -> None:
        if not re.fullmatch(r"[!-~]+(@|://)[!-~]+", contact):
            raise TropelensError("the contact must be your e-mail address or web page, in ASCII.")
        if urlsplit(api).scheme not in {"http", "https"}:
            raise TropelensError("the API's address must begin with https:// or http://.")
        self._headers = {"User-Agent": f"tropelens ({contact})"}
        self._api, self._pause, self._next_request = api, 60 / per_minute, 0.0

    def fetch(self, key: str, root: Path, most: int = MOST_IMAGES) -> int:
        """Fill the key's folder unless that was done before, and say how many images it has."""
        folder = root / quote(key, safe="").replace(".", "%2E")
        if (folder / CREDITS).exists():
            earlier = read_versioned(folder / CREDITS, FORMAT, ("asked", "images"))
            if earlier["asked"] >= most:
                return len(earlier["images"])
        pages = self._search(key, most)
        folder.mkdir(parents=True, exist_ok=True)
        credits = []
        for rank, page in enumerate(pages, 1):
            [about, *_] = page["imageinfo"]
            file = folder / f"{rank:03}-{int(page['pageid'])}{_ENDINGS[about['mime']]}"
            try:
                if not file.exists():
                    content = self._get(about["thumburl"])
                    with replacing(file) as scratch:
                        scratch.write_bytes(content)
            except UnusableError as error:
                log.warning("%s: skipped an image (%s)", key, error)
            else:
                credits.append({"file": file.name, "title": page.get("title"), **_credit(about)})
        write_versioned(folder / CREDITS, FORMAT, {"query": key, "asked": most, "images": credits}, indent=1)
        return len(credits)

    def _search(self, key: str, most: int) -> list[dict[str, Any]]:
        words = " ".join(re.findall(r"[^\W_]+", key.lower()))  # nothing that the search reads as syntax
        query = _SEARCH | {"gsrsearch": f"{words} filetype:bitmap", "gsrlimit": most}
        pages: list[dict[str, Any]] = []
        for _ in range(_MOST_PAGES):
            reply = self._ask(query)
            found = sorted(reply.get("query", {}).get("pages", []), key=lambda page: page.get("index", 0))
            pages += filter(_is_usable, found)
            if len(pages) >= most or "continue" not in reply:
                break
            query |= reply["continue"]
        return pages[:most]

    def _ask(self, query: dict[str, object]) -> dict[str, Any]:
        for attempt in range(_TRIES):
            try:
                reply: dict[str, Any] = json.loads(self._get(f"{self._api}?{urlencode(query)}"))
                problem = reply.get("error", {}).get("code")
            except (ValueError, AttributeError) as error:
                raise TropelensError(f"{self._api} does not answer as a MediaWiki API does.") from error
            if "error" not in reply:
                return reply
            if problem not in _PASSING_ERRORS:
                break
            self._hold_off(attempt)
        raise TropelensError(f"The search failed: {problem}. Run the command again to go on from here.")

    def _get(self, url: str) -> bytes:
        if urlsplit(url).scheme not in {"http", "https"}:
            raise UnusableError(f"{url} is not a web address")
        for attempt in range(_TRIES):
            time.sleep(max(0, self._next_request - time.monotonic()))
            self._next_request = time.monotonic() + self._pause
            try:
                with urlopen(Request(url, headers=self._headers), timeout=_TIMEOUT_SECONDS) as reply:
                    content: bytes = reply.read(_MOST_BYTES + 1)
                    if len(content) > _MOST_BYTES:
                        raise UnusableError(f"{url} is larger than {_MOST_BYTES >> 20} MiB")
                    return content + bytes(reply.read())  # which raises if the reply was cut short
            except HTTPError as error:
                problem: Exception = error
                if error.code in {404, 410}:
                    raise UnusableError(f"{url}: {error}") from error
                if error.code not in _PASSING_STATUSES:
                    break
                self._hold_off(attempt, error.headers.get("Retry-After", ""))
            except (OSError, HTTPException, ValueError) as error:
                problem = error
                self._hold_off(attempt)
        raise TropelensError(f"{urlsplit(url).netloc}: {problem}. Run the command again to go on from here.")

    def _hold_off(self, attempt: int, asked: str = "") -> None:
        seconds = max(int(asked) if asked.isdecimal() else 0, self._pause * 2 ** (attempt + 2))
        if seconds > _LONGEST_WAIT:
            raise TropelensError(
                f"The server asks for a pause of {seconds:.0f} s. Run the command again later."
            )
        self._next_request = time.monotonic() + seconds


def _is_usable(page: dict[str, Any]) -> bool:
    [about, *_] = page.get("imageinfo") or [{}]
    return "pageid" in page and "thumburl" in about and about.get("mime") in _ENDINGS


def _credit(about: dict[str, Any]) -> dict[str, str | None]:
    def text(name: str) -> str | None:
        value = (about.get("extmetadata") or {}).get(name, {}).get("value")
        return LexborHTMLParser(str(value)).text().strip() if value else None

    return {
        "page": about.get("descriptionurl"),
        "author": text("Artist"),
        "licence": text("LicenseShortName"),
        "licence_url": text("LicenseUrl"),
    }
