"""What the stand-ins share: fictional items, word matching, and failures on demand."""

import re
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import ClassVar

from tests.support.loopback import Reply

KEY = "fictional-key-0123456789"

_numbers = count(1)


@dataclass
class Item:
    text: str
    author: str = "portwatch"
    title: str = "Harbour news"
    url: str | None = None
    """Where a search hit points. By default at the stand-in itself, which the address guard refuses to open."""
    published: datetime = field(default_factory=lambda: datetime.now(UTC) - timedelta(hours=1))
    links: tuple = ()
    extra: dict = field(default_factory=dict)
    """Merged into the item as the service sends it."""
    number: int = field(default_factory=lambda: next(_numbers))

    @property
    def iso(self):
        return f"{self.published.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class Refused(Exception):
    """The request broke one of the service's rules."""


def require(condition, rule):
    if not condition:
        raise Refused(rule)


def number(params, name, lowest, highest, default):
    value = int(params.get(name, default))
    require(lowest <= value <= highest, f"{name} must be from {lowest} to {highest}")
    return value


class Service:
    type: ClassVar[str]
    path: ClassVar[str]
    env: ClassVar[dict] = {}
    faults: ClassVar[tuple] = ()
    """Which of bad_key, quota and inside_200 it has a method for. All can be limited, down, garbage or wrong_shape."""
    pages: ClassVar[bool] = True

    def __init__(self, items, page_size=100):
        self.items = items
        self.page_size = page_size
        self.broken_rules = []
        self._lock = threading.Lock()
        self.recover()

    @property
    def settings(self):
        return {"type": self.type, "base_url": self.url}

    @property
    def searches(self):
        return [request for request in self.requests if request.path == self.path]

    def fail(self, fault, *, times=float("inf"), after=0):
        self._fault, self._times, self._after = fault, times, after

    def recover(self):
        self.fail(None, times=0)

    def __call__(self, request):
        try:
            if request.path != self.path:
                return self.elsewhere(request)
            if fault := self._next_fault():
                return getattr(self, fault)()
            return self.search(request) if self.authorised(request) else self.bad_key()
        except Refused as rule:
            self.broken_rules.append(str(rule))
            return Reply({"error": str(rule)}, 400)

    def _next_fault(self):
        with self._lock:
            self._after -= 1
            if self._after >= 0 or self._times <= 0:
                return None
            self._times -= 1
            return self._fault

    def authorised(self, request):
        return not self.env or request.headers.get("authorization") == f"Bearer {KEY}"

    def elsewhere(self, request):
        return Reply("<h1>Not found</h1>", 404)

    def limited(self):
        return Reply({"error": "Slow down."}, 429, {"retry-after": 1})

    def down(self):
        return Reply("<h1>Bad gateway</h1>", 502)

    def garbage(self):
        return "<html><body><form>Please sign in <input type=password></form></body></html>"

    def wrong_shape(self):
        return {"greeting": "hello"}

    def address(self, item):
        return item.url or f"{self.url}/articles/{item.number}"

    def matching(self, query):
        """As the post services search: every word, and one of each (a OR b) group."""
        groups = [group.split(" OR ") for group in re.findall(r"\((.*?)\)", query)]
        groups += [[word] for word in re.sub(r"\(.*?\)", "", query).split() if word != "AND"]
        return [item for item in self.items if all(any(_has(item, word) for word in group) for group in groups)]

    def ranked(self, query):
        """As web search does: half of the words will do."""
        words = [word for word in query.split() if len(word) > 3] or query.split()
        return [item for item in self.items if 2 * sum(_has(item, word) for word in words) >= len(words)]

    def cut(self, items, start, size):
        """One page, and where the next starts."""
        end = start + min(size, self.page_size)
        return items[start:end], end if end < len(items) else None


def _has(item, word):
    return word.strip('"').casefold() in f"{item.title} {item.text}".casefold()
