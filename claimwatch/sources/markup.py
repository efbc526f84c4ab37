"""HTML reduced to the words that a reader sees, with their meaning intact."""

import codecs
import html
import re
from typing import Any

import lxml.etree
import lxml.html

Element = Any
"""An lxml.html element, whose stubs lack most of its methods."""

_RAISED = str.maketrans("0123456789+-−–()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾ⁿ")
_STRUCK = ".//del|.//s|.//strike|.//*[contains(@style, 'line-through')]"
_BLOCKS = ("p", "div", "br", "li", "tr", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6", "dt", "dd")
_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w-]+)""", re.I)
# Browsers read these labels as the larger sets, so pages rely on it.
_SUPERSETS = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932"}


def decode(body: bytes, content_type: str) -> str:
    """UTF-8 wherever it fits, since declarations are often wrong; then what is declared; then a guess."""
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", "replace")
    declared = [name.decode() for name in _DECLARED.findall(content_type.encode() + b" " + body[:4096])]
    for label in ("utf-8-sig", *declared):
        try:
            name = codecs.lookup(label).name
            return body.decode(_SUPERSETS.get(name, name))
        except (LookupError, ValueError):
            continue
    lenient = body.decode("utf-8-sig", "replace")
    if lenient.count("\ufffd") * 4 < sum(not letter.isascii() for letter in lenient):
        return lenient
    from charset_normalizer import from_bytes

    return str(from_bytes(body).best() or lenient)


def parse_html(markup: str) -> Element:
    printable = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", markup)
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return lxml.html.document_fromstring(printable.encode(errors="replace"), parser=parser)
    except lxml.etree.ParserError:
        return lxml.html.document_fromstring("<html><body></body></html>")


def keep_meaning(tree: Element) -> None:
    """Settle the markup whose mere removal would change what a sentence says."""
    for struck in tree.xpath(_STRUCK):
        struck.drop_tree()
    for raised in list(tree.iter("sup")):
        written = raised.text_content().strip()
        is_footnote = raised.find(".//a") is not None or raised.getparent().tag == "a" or written.startswith("[")
        tail = raised.tail
        raised.clear()
        raised.text, raised.tail = "" if is_footnote else _superscript(written), tail
        raised.drop_tag()


def plain(fragment: str | None) -> str:
    """The text of a post, summary or abstract, a paragraph a line."""
    # A bare "<" before a letter, as in "dose<limit", would swallow the rest as a tag.
    fragment = re.sub(r"<(?![a-zA-Z/!][^<>]*>|!--)", "&lt;", fragment or "")
    if "<" not in fragment:
        return _tidy(html.unescape(fragment))
    tree = parse_html(f"<body>{fragment}</body>")
    for unseen in tree.xpath("//script|//style"):
        unseen.drop_tree()
    keep_meaning(tree)
    for block in tree.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    for cell in tree.iter("td", "th"):
        cell.tail = f" {cell.tail or ''}"
    return _tidy(tree.text_content())


def cited_links(fragment: str | None) -> tuple[str, ...]:
    """Where a post's links lead, mentions and hashtags aside."""
    anchors = parse_html(fragment or "").xpath("//a[starts-with(@href, 'http')]")
    cited = (a.get("href") for a in anchors if not a.text_content().startswith(("@", "#")))
    return tuple(dict.fromkeys(cited))


def paragraphs(*parts: str | None) -> str:
    """A headline and a body as one text. A body that starts with its headline does not repeat it."""
    kept = [part.strip() for part in parts if part and part.strip()]
    return "\n\n".join(kept[1:] if len(kept) > 1 and kept[1].startswith(kept[0]) else kept)


def _superscript(written: str) -> str:
    if re.fullmatch(r"[\d+\-−–()n]+", written):
        return written.translate(_RAISED)
    return f"^{written}" if re.match(r"[-−+]?\d", written) else written


def _tidy(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
