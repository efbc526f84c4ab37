"""Who is speaking in a document, and whether a watchlist names them."""

from collections.abc import Iterable

from claimwatch.core import addresses, outlets
from claimwatch.core.claims import Policy
from claimwatch.core.documents import Document
from claimwatch.core.types import Channel

# Hosts that carry many voices, with the position of the account in the path.
_ACCOUNT_AT = {
    "x.com": 0,
    "bsky.app": 1,
    "facebook.com": 0,
    "github.com": 0,
    "medium.com": 0,
    "substack.com": 0,
    "threads.net": 0,
    "tiktok.com": 0,
}
_PAPER_HOSTS = (
    "doi.org",
    "europepmc.org",
    "arxiv.org",
    "biorxiv.org",
    "medrxiv.org",
    "ssrn.com",
    "pubmed.ncbi.nlm.nih.gov",
    "pmc.ncbi.nlm.nih.gov",
)


def papers(document: Document) -> set[str]:
    """The DOIs by which the document is known."""
    spelled = addresses.doi(document.url) if document.url else None
    return {doi.lower() for doi in (*document.dois, spelled) if doi}


def account(document: Document) -> str | None:
    """The account behind a post. A byline on a publisher's site is not one."""
    url = document.url or ""
    host, path = addresses.host(url), addresses.path(url)
    speaks_for_itself = document.channel is Channel.STREAM or not host
    if document.author and speaks_for_itself:
        return document.author.strip().removeprefix("@").casefold()
    if host in _ACCOUNT_AT and len(path) > _ACCOUNT_AT[host]:
        return path[_ACCOUNT_AT[host]].removeprefix("@").casefold()
    return None


def voice(document: Document) -> str:
    """The publisher, account or paper that speaks. Documents with one voice are one origin."""
    url = document.url or ""
    host, handle, dois = addresses.host(url), account(document), papers(document)
    if _under(host, "substack.com") and host != "substack.com":
        return host
    if dois and (not host or _is_paper_host(host)):
        return f"doi:{min(dois)}"
    if handle:
        return f"{host}/{handle}" if host else handle
    if _is_paper_host(host):
        return addresses.canonical(url)
    domain = addresses.registrable_domain(url)
    return outlets.SISTER_DOMAINS.get(domain, domain) if host else document.key


def publisher(document: Document) -> str:
    """The voice in words fit to print."""
    name = voice(document)
    if name == document.key and not document.url:
        return f"{document.source} {document.id or ''}".strip() or name
    return name


def listed(document: Document, entries: Iterable[str]) -> bool:
    return any(_matches(document, entry.strip().casefold()) for entry in entries)


def vouched_for(document: Document, entries: Iterable[str]) -> bool:
    """Like `listed`, but a domain lends no rank to those who merely post there, as on a vendor's forum."""
    if document.channel is Channel.STREAM and account(document):
        host = addresses.host(document.url or "")
        entries = [e for e in entries if addresses.path(e) or not _under(host, addresses.host(e) or e.lstrip("*."))]
    return listed(document, entries)


def ignored(document: Document, policy: Policy) -> bool:
    outside = bool(policy.allow and document.url) and not listed(document, policy.allow)
    return outside or listed(document, policy.ignore)


def _matches(document: Document, entry: str) -> bool:
    """An entry is an account (`@port`, `x.com/port`), a domain with its subdomains, an address prefix or a DOI."""
    handle, host = account(document), addresses.host(document.url or "")
    if entry.removeprefix("doi:") in papers(document):
        return True
    # Bluesky proves a handle that is a domain; elsewhere anyone may take such a name.
    names_account = entry.startswith("@") or "." not in entry or "@" in entry or host in ("", "bsky.app")
    if names_account and entry.removeprefix("@") == handle:
        return True
    if entry.startswith("@") or not _under(host, addresses.host(entry) or entry.lstrip("*.")):
        return False
    wanted = [segment.removeprefix("@") for segment in addresses.path(entry)] if "/" in entry else []
    if not wanted or wanted == [handle]:
        return True
    # Anyone can post under another's path, as with an issue in a vendor's repository.
    if document.channel is Channel.STREAM and handle:
        return wanted == ["profile", handle]
    actual = [segment.casefold().removeprefix("@") for segment in addresses.path(document.url or "")]
    return actual[: len(wanted)] == wanted


def _is_paper_host(host: str) -> bool:
    return any(_under(host, domain) for domain in _PAPER_HOSTS)


def _under(host: str, domain: str) -> bool:
    return bool(domain) and (host == domain or host.endswith(f".{domain}"))
