"""Web addresses reduced to what they identify."""

import re
from functools import lru_cache
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

import tldextract

_split_host = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)

_ARCHIVED = re.compile(r"(?:https?://)?(?:web\.|wayback\.)?archive\.org/web/[\d*]+[a-z_]*/(?:https?:/+)?(.+)", re.I)
_AMP_CACHE = re.compile(
    r"https?://(?:[\w-]+\.cdn\.ampproject\.org/[a-z]|(?:www\.)?google\.(?:com?\.)?[a-z]{2,3}/amp)/(?:s/)?(.+)", re.I
)
_TRACKING = re.compile(r"utm_\w+|fbclid|gclid|mc_[ce]id|igshid|ref_src|amp|outputType", re.I)
_DOI = re.compile(r"10\.\d{4,9}/[^\s?#]+")
_ALIASES = {"twitter.com": "x.com", "dx.doi.org": "doi.org"}


def unwrap(url: str) -> str:
    """The address behind any web.archive.org or AMP wrappers."""
    url = url.strip()
    while wrapped := _ARCHIVED.fullmatch(url) or _AMP_CACHE.fullmatch(url):
        url = f"https://{wrapped[1]}"
    return url


def host(url: str) -> str:
    """The host in lower case, less prefixes such as `www.`; empty when the address has none."""
    name = (_parts(url).hostname or "").rstrip(".")
    name = re.sub(r"^(?:www\d?|m|mobile|amp)\.(?=.+\.)", "", name)
    return _ALIASES.get(name, name)


def path(url: str) -> list[str]:
    return [segment for segment in _parts(url).path.split("/") if segment]


@lru_cache(maxsize=8192)
def canonical(url: str) -> str:
    """One spelling for all the addresses of a page. A name to compare by, not an address to fetch."""
    if not (name := host(url)):
        return url.strip()
    parts = _parts(url)
    port = re.search(r":(?!(?:80|443)$)\d+$", parts.netloc)
    segments = path(url)
    if segments[-1:] == ["amp"]:
        segments.pop()
    kept = sorted(pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0]))
    return "/".join([name + (port[0] if port else ""), *segments]) + (f"?{urlencode(kept)}" if kept else "")


def registrable_domain(url: str) -> str:
    name = host(url)
    found = _split_host(name)
    if found.ipv4 or ":" in name:
        return name
    return found.top_domain_under_public_suffix or ".".join(name.split(".")[-2:])


def doi(url: str) -> str | None:
    """The DOI that an address itself spells out."""
    found = _DOI.search(unquote(_parts(url).path))
    return re.sub(r"(?:(?<=\d)v\d+)?(?:[./](?:full|abstract|pdf))*/?$", "", found[0].lower()) if found else None


def _parts(url: str) -> SplitResult:
    url = unwrap(url)
    try:
        return urlsplit(url if "://" in url or not re.match(r"[\w-]+(\.[\w-]+)+(?:[:/?]|$)", url) else f"//{url}")
    except ValueError:
        return urlsplit("")
