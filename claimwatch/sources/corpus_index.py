"""A corpus's files as documents and a keyword index, kept between runs. Only a changed file is read again."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from claimwatch.core.documents import Document
from claimwatch.core.errors import BadResponse, ClaimwatchError, Unconfigured
from claimwatch.core.types import Frozen, fingerprint
from claimwatch.retrieval.keywords import KeywordIndex, terms
from claimwatch.settings.documents import read_documents
from claimwatch.settings.files import read_text
from claimwatch.sources.extraction import extract

_FORMAT = 2
"""Raise it whenever a file would be read or split into terms differently."""
_LINES = (".jsonl", ".ndjson")
_PLAIN = (".txt", ".text", ".md", ".markdown")
_MARKED_UP = {".html": "text/html", ".htm": "text/html", ".xhtml": "text/html", ".pdf": "application/pdf"}
_KINDS = (*_LINES, *_PLAIN, *_MARKED_UP)


class _File(Frozen):
    """What one file held when it was last read."""

    signature: str = ""
    documents: tuple[Document, ...] = ()
    terms: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()


@dataclass(frozen=True)
class CorpusIndex:
    documents: Sequence[Document]
    keywords: KeywordIndex | None
    """None when there are no documents."""
    problems: Sequence[str]


def open_index(path: Path, cache_dir: Path) -> CorpusIndex:
    """Brings the kept index up to date. What a killed process left half written is made again."""
    folder = cache_dir / "corpus" / fingerprint(path)[:16]
    problems: list[str] = []
    try:
        paths = _listing(path, cache_dir, problems)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            files = _files(paths, folder)
            keywords = _keywords(files, folder / "bm25")
    except OSError as error:
        raise BadResponse(f"the corpus {path} cannot be indexed: {error}") from error
    problems += [problem for file in files.values() for problem in file.problems]
    return CorpusIndex(list(_documents(files)), keywords, problems)


def _listing(path: Path, cache_dir: Path, problems: list[str]) -> dict[str, Path]:
    if not path.exists():
        raise Unconfigured(f"the corpus {path} does not exist")
    if not path.is_dir():
        return {path.name: path}
    found = {}
    for parent, folders, names in os.walk(path, onerror=lambda error: problems.append(str(error))):
        folders[:] = [name for name in folders if not name.startswith(".") and Path(parent, name) != cache_dir]
        for file in (Path(parent, name) for name in names if not name.startswith(".")):
            if file.suffix.lower() in _KINDS:
                found[os.fsencode(file.relative_to(path).as_posix()).decode(errors="backslashreplace")] = file
    return dict(sorted(found.items()))


def _files(paths: Mapping[str, Path], folder: Path) -> dict[str, _File]:
    kept = {name: folder / f"{fingerprint(name)[:24]}.json" for name in paths}
    for removed in set(folder.glob("*.json")) - set(kept.values()):
        removed.unlink()
    return {name: _file(name, path, kept[name]) for name, path in paths.items()}


def _file(name: str, path: Path, kept: Path) -> _File:
    before = _File()
    with suppress(OSError, ValueError):
        before = _File.model_validate_json(kept.read_bytes())
    try:
        status = path.stat()
        signature = f"{_FORMAT}:{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        if signature == before.signature:
            return before
        documents, problems = _read(name, path)
    except (OSError, ClaimwatchError) as error:
        return _File(problems=(str(error) if path.name in str(error) else f"{name}: {error}",))
    same_format = before.signature.startswith(f"{_FORMAT}:")
    known = dict(zip(map(_searchable, before.documents), before.terms, strict=True)) if same_format else {}
    split = tuple(known.get(text) or " ".join(terms(text)) for text in map(_searchable, documents))
    file = _File(signature=signature, documents=tuple(documents), terms=split, problems=tuple(problems))
    kept.write_text(file.model_dump_json(exclude_defaults=True), encoding="utf-8")
    return file


def _read(name: str, path: Path) -> tuple[list[Document], list[str]]:
    suffix = path.suffix.lower()
    if suffix in _MARKED_UP:
        document = extract(path.read_bytes(), _MARKED_UP[suffix], None).replace(id=name)
    elif suffix in _PLAIN:
        document = Document(id=name, text=read_text(path))
    else:
        return read_documents(path)
    return [document] if document.text.strip() else [], []


def _searchable(document: Document) -> str:
    return f"{document.title or ''} {document.text}"


def _documents(files: Mapping[str, _File]) -> Iterator[Document]:
    """Two files may both number their entries from 1. Neither keeps such an id, lest it pass from one to the other."""
    uses = Counter(document.id for file in files.values() for document in file.documents if document.id is not None)
    for name, file in files.items():
        for document in file.documents:
            yield document.replace(id=f"{name}#{document.id}") if uses[document.id or ""] > 1 else document


def _keywords(files: Mapping[str, _File], folder: Path) -> KeywordIndex | None:
    texts = [text for file in files.values() for text in file.terms]
    if not texts:
        return None
    stamp, version = folder / "version", fingerprint({name: file.signature for name, file in files.items()})
    with suppress(OSError, ValueError, EOFError):
        if stamp.read_text() == version:
            return KeywordIndex.load(folder)
    stamp.unlink(missing_ok=True)
    keywords = KeywordIndex.build([text.split() for text in texts])
    keywords.save(folder)
    stamp.write_text(version)
    return keywords
