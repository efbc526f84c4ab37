"""Taking the quotes of erased documents out of reports already written. The words are gone, so it goes by address."""

import html
import json
import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from sqlmodel import col, select

from claimwatch.core.addresses import canonical
from claimwatch.core.holdings import State
from claimwatch.core.types import fingerprint
from claimwatch.store.database import Store
from claimwatch.store.retention.leftovers import dated_reports
from claimwatch.store.tables import DocumentRow, HoldingRow

_IN_ITS_PLACE = "(the quoted text has since been erased)"
# A quote and the link that credits it, as templates/report/ writes them.
_QUOTE = {
    ".html": re.compile(
        r'(?P<before><div class="said"[^>]*>)“[^<]*”(?P<after></div>\s*<div class="cite"><b>[^<]*</b> · '
        r'<a href="(?P<url>[^"]*)")'
    ),
    ".md": re.compile(r"(?m)^(?P<before>  - [^“\n]*: )“.*”(?P<after>\s+— \[(?:\\.|[^\]\\])*\]\((?P<url>[^)]*)\))"),
}


def follow_deletions(store: Store, reports_dir: Path, cache_dir: Path) -> None:
    """For the posts that their authors have deleted. Reports are read only when there is a new one."""
    deleted = select(HoldingRow.document).where(HoldingRow.state == State.DELETED)
    erased = select(DocumentRow.key).where(col(DocumentRow.id).in_(deleted), col(DocumentRow.erased))
    with store.reading() as session:
        keys = sorted(set(session.exec(erased)))
    done = cache_dir / "deletions-followed"
    if keys and not (done.exists() and done.read_text() == fingerprint(keys)):
        erase_quotes(store, keys, reports_dir)
        cache_dir.mkdir(parents=True, exist_ok=True)
        done.write_text(fingerprint(keys))


def erase_quotes(store: Store, keys: Collection[str], reports_dir: Path) -> None:
    with store.reading() as session:
        bodies = session.exec(select(DocumentRow.body).where(col(DocumentRow.key).in_(keys)))
        addresses = {canonical(unquote(url)) for body in bodies if (url := json.loads(body).get("url"))}

    @cache
    def is_erased(link: str) -> bool:
        return not addresses.isdisjoint(canonical(unquote(url)) for url in (link, html.unescape(link)))

    def rewritten(quote: re.Match[str]) -> str:
        return quote["before"] + _IN_ITS_PLACE + quote["after"] if is_erased(quote["url"]) else quote[0]

    for path, _ in dated_reports(reports_dir):
        before = path.read_text(encoding="utf-8", errors="replace")
        if (after := _QUOTE[path.suffix].sub(rewritten, before)) != before:
            draft = path.with_name(f".{path.name}.tmp")
            draft.write_text(after, encoding="utf-8")
            draft.replace(path)
