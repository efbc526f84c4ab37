"""`verify_claim`: one claim checked for another program, which may bring text of its own."""

import json
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from claimwatch.core.claims import default_id
from claimwatch.core.documents import Document
from claimwatch.core.errors import ClaimwatchError, InputError
from claimwatch.core.reviews import Review, standing
from claimwatch.pipeline.checking import check_all, claim_to_check
from claimwatch.pipeline.desk import DEFAULT_CONFIG, Desk, open_desk
from claimwatch.pipeline.docket import Docket
from claimwatch.pipeline.verification import NOTHING_TO_CHECK, Kind, Verification, verification
from claimwatch.settings.fields import Fields
from claimwatch.settings.schema import Settings
from claimwatch.store import reviews
from claimwatch.store.database import Store

VERIFY = "_verify"
MOST_TEXTS = 50
MOST_CHARACTERS = 500_000

_TEXT_FIELDS = ("text", "content", "snippet", "quote")

Supplied = str | Mapping[str, Any] | Sequence[Any] | None


class NotVerified(ClaimwatchError):
    """The evidence could not be read. That is no verdict on the claim."""


def verify_claim(
    claim: str, evidence: Supplied = None, *, tool_results: Supplied = None, config: Path | str | None = None
) -> dict[str, Any]:
    """Check a claim against the configured sources and any text that you supply.

    `evidence` and `tool_results` each take a string, or a list of strings or of mappings with `text`. Returns
    `verdict`, `explanation`, `evidence`, `sources_checked` and `label`. Raises InputError for bad input or settings,
    and another ClaimwatchError when the evidence could not be read.
    """
    with any_desk(config) as desk:
        return verify(desk, claim, evidence, tool_results).model_dump(mode="json")


@contextmanager
def any_desk(config: Path | str | None) -> Iterator[Desk]:
    """Without a settings file the desk is a temporary one, so that nothing is left in the caller's folder."""
    if config or DEFAULT_CONFIG.exists():
        with open_desk(config) as desk:
            yield desk
    else:
        with tempfile.TemporaryDirectory() as folder, closing(Store.in_folder(Path(folder))) as store:
            settings = Settings().model_copy(update={"data_dir": Path(folder), "watchlists": ()})
            yield Desk(Path(folder) / DEFAULT_CONFIG, settings, {}, store)


def verify(desk: Desk, text: str, evidence: Supplied = None, tool_results: Supplied = None) -> Verification:
    if not isinstance(text, str):
        raise InputError("the claim should be text")
    claim = claim_to_check(desk, text.encode(errors="replace").decode())
    supplied = [*_read("tool_results", "tool_results", tool_results), *_read("evidence", "agent_supplied", evidence)]
    given = [document for document, _ in supplied]
    if len(given) > MOST_TEXTS or sum(len(document.text) for document in given) > MOST_CHARACTERS:
        raise InputError(f"supply at most {MOST_TEXTS} texts, of {MOST_CHARACTERS:,} characters in all")
    if not (given or desk.sources_for(claim)):
        return NOTHING_TO_CHECK
    # An id of its own keeps apart two calls that ask about the same claim at once. Readings are still shared.
    claim = claim.replace(watchlist=VERIFY, id=f"{claim.id}-{secrets.token_hex(4)}")
    (ruling,) = check_all(desk, [Docket(claim, given, remembers=False)])
    if ruling.error:
        raise NotVerified(f"the claim could not be checked: {ruling.error}")
    kinds: dict[str, Kind] = {
        name: "knowledge_base" if s.type == "corpus" else "web" for name, s in desk.sources.items()
    }
    return verification(ruling, kinds, supplied, _objection(desk, claim.text))


def _objection(desk: Desk, text: str) -> Review | None:
    """An override or a strike that stands on these very words, in a watchlist or a check."""
    by_claim: dict[str, list[Review]] = {}
    for review, ruling in reviews.with_rulings(desk.store):
        if default_id(ruling.claim) == default_id(text):
            by_claim.setdefault(ruling.key, []).append(review)
    return next((review for review in map(standing, by_claim.values()) if review.action != "approve"), None)


def _read(argument: str, source: Kind, supplied: object) -> Iterator[tuple[Document, str | None]]:
    """Each text with the address that the caller gave it.

    Only the words are judged. An address, a date, an author or a DOI would let them pass for a publisher's, and so
    replace or retract what was really collected.
    """
    for number, item in enumerate(_items(argument, supplied), start=1):
        fields = Fields(item if isinstance(item, Mapping) else {"text": item}, f"{argument} {number}")
        text = next((value for name in _TEXT_FIELDS if isinstance(value := fields.get(name), str)), None)
        if text is None:
            # A tool's result is often bare data, which a model can read as it stands.
            as_data = source == "tool_results"
            text = json.dumps(item, ensure_ascii=False, default=str) if as_data else fields.required("text")
        if text.strip():
            yield Document(text=text, source=source, id=str(number), supplied=True), fields.text("url")


def _items(argument: str, supplied: object) -> Sequence[object]:
    if isinstance(supplied, str | Mapping):
        return [supplied]
    if not isinstance(supplied, list | tuple | None):
        raise InputError(f"{argument}: should be text, or a list of texts or of objects with `text`")
    return supplied or ()
