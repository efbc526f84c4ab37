"""Text out of files, whichever program saved them."""

import codecs
import re
from pathlib import Path

from claimwatch.core.errors import InputError

MB = 1024 * 1024
MAX_BYTES = 64 * MB

# The UTF-32 marks come first, since one of them starts with a UTF-16 mark.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_UTF8_CHARACTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]")
_ANOTHER_ALPHABET = re.compile("[\xc0-\xff]{5}")


def at(path: Path | str, line: int | None) -> str:
    """The place that a message starts with."""
    return f"{path}, line {line}" if line else str(path)


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe reports no size, so the read is bounded too.
            if path.stat().st_size <= limit and len(data := file.read(limit + 1)) <= limit:
                return data
    except FileNotFoundError:
        raise InputError(f"{path}: no such file") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    raise InputError(f"{path}: larger than the limit of {limit / MB:g} MB; split it into several files")


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """The file's text, from UTF-8, UTF-16, UTF-32 or Windows-1252, with every line ending as a line feed."""
    text = _decode(read_bytes(path, limit), path)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{at(path, line)}: not a text file (it holds a NUL byte); save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def without_fence(text: str) -> str:
    """Less the Markdown fence that comes along when a whole file is pasted. Every line keeps its number."""
    opening = re.match(r"(\s*)```\w*[ \t]*(?=\n)", text)
    if opening and text.rstrip().endswith("\n```"):
        return opening[1] + text.rstrip()[opening.end() : -3]
    return text


def _decode(data: bytes, path: Path) -> str:
    declared = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None) or _unmarked_utf16(data)
    try:
        return data.decode(declared or "utf-8").lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(declared or "utf-8", "ignore").count("\n") + 1
    if declared or _UTF8_CHARACTER.search(data):
        raise InputError(f"{at(path, line)}: damaged, or in another encoding than the rest; save the file as UTF-8")
    text = data.decode("cp1252", "replace")
    if "\ufffd" in text or _ANOTHER_ALPHABET.search(text):
        raise InputError(f"{at(path, line)}: not UTF-8, UTF-16 or Windows-1252 text; save the file as UTF-8")
    return text


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces, digits and Latin letters leave a zero in every other byte."""
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) <= min(len(data), 4096) // 20 or min(even, odd) * 4 > max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"
