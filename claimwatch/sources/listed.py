"""What `pages` and `feed` share: a list of addresses, read once a run and searched locally."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from pydantic import Field

from claimwatch.core.claims import Query
from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, ServiceError
from claimwatch.core.text import stems
from claimwatch.core.voices import ignored
from claimwatch.sources.api import PacedSettings, WebUrl
from claimwatch.sources.base import Context, Found, Source
from claimwatch.sources.dates import end_of_night
from claimwatch.sources.guard import PrivateAddress
from claimwatch.sources.once import Once
from claimwatch.sources.terms import Subject

T = TypeVar("T")

_AT_ONCE = 8
_FAILURES_SHOWN = 3


class ListedSettings(PacedSettings):
    urls: tuple[WebUrl, ...] = Field(min_length=1)
    allow_private: bool = Field(False, description="Let these addresses, and only these, be on a private network.")


L = TypeVar("L", bound=ListedSettings)


@dataclass(frozen=True)
class Haul:
    documents: Sequence[Document]
    failures: Sequence[ServiceError]
    answered: int
    """How many addresses could be read."""


class ListedSource(Source[L]):
    def __init__(self, name: str, settings: L, context: Context) -> None:
        super().__init__(name, settings, context)
        self._stems: Once[frozenset[str]] = Once()

    @abstractmethod
    def haul(self) -> Haul:
        """Everything at the addresses. The fetcher remembers them, so only those that failed are tried again."""

    def search(self, query: Query) -> Found:
        haul = self.haul()
        if haul.failures and not haul.answered:
            worst = next((error for error in haul.failures if error.transient), haul.failures[0])
            worst.args = (_summary(haul.failures),)
            raise worst
        end, subject = end_of_night(query.claim), Subject.of(query)
        timely = (each for each in haul.documents if not each.published or each.published < end)
        scored = [(score, each) for each in timely if (score := subject.relevance(self._stems_of(each)))]
        ranked = (each for _, each in sorted(scored, key=lambda pair: -pair[0]))
        hits = [each for each in ranked if not ignored(each, query.claim.policy)]
        return Found(hits[: self.settings.limit], _summary(haul.failures))

    def refresh(self, documents: Sequence[Document]) -> dict[str, Document | None]:
        today = {each.replace(source=self.name).key: each for each in self.haul().documents if not each.snippet}
        return {old.key: today[old.key] for old in documents if old.key in today}

    def _stems_of(self, document: Document) -> frozenset[str]:
        title, text = document.title or "", document.text
        return self._stems.get((title, text), lambda: stems(f"{title} {text}"))


def read_each(read: Callable[[str], T], urls: Iterable[str]) -> tuple[list[T], list[ServiceError]]:
    """What each address holds, and an error naming each address that failed."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        outcomes = list(pool.map(partial(_attempt, read), urls))
    failures = [outcome for outcome in outcomes if isinstance(outcome, ServiceError)]
    return [outcome for outcome in outcomes if not isinstance(outcome, ServiceError)], failures


def _attempt(read: Callable[[str], T], url: str) -> T | ServiceError:
    # The query string of a private feed is its password.
    shown = url.partition("?")[0]
    try:
        return read(url)
    except ServiceError as error:
        fix = "; to read it, list it in `urls` and set `allow_private`" if isinstance(error, PrivateAddress) else ""
        error.args = (f"{shown}: {error}{fix}",)
        return error
    except Exception as error:  # one strange file must not cost the others
        return BadResponse(f"{shown}: it could not be read ({type(error).__name__})")


def _summary(failures: Sequence[ServiceError]) -> str | None:
    more = [f"and {len(failures) - _FAILURES_SHOWN} more"] if len(failures) > _FAILURES_SHOWN else []
    return "; ".join([*map(str, failures[:_FAILURES_SHOWN]), *more]) or None
