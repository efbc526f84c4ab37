import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from claimwatch.core.claims import Claim, Query
from claimwatch.core.errors import Unconfigured
from claimwatch.core.queries import queries_for
from claimwatch.outbound.limiter import Limiters
from claimwatch.retrieval import ranking
from claimwatch.sources import corpus_index
from claimwatch.sources.base import Context
from claimwatch.sources.corpus import Corpus
from tests.support.meter import RecordingMeter

CLAIM = "The Elwick bridge is closed to traffic."
SALE = "The town library will hold its spring book sale on Saturday."


@pytest.fixture(autouse=True)
def _keywords_alone(request, monkeypatch):
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(ranking, "installed", lambda: False)


@pytest.fixture
def shelf(tmp_path):
    (tmp_path / "shelf").mkdir()
    return tmp_path / "shelf"


def write(path, **entries):
    records = ({"id": name} | ({"text": entry} if isinstance(entry, str) else entry) for name, entry in entries.items())
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


def corpus(path, **settings):
    context = Context(path.parent / "cache", Limiters(), RecordingMeter())
    return Corpus("library", Corpus.Settings(type="corpus", channel="record", path=path, **settings), context)


def search(source, text=CLAIM):
    claim = Claim(watchlist="w", id="c", text=text, as_of=date(2026, 4, 2))
    return [source.search(Query(text=words, angle=angle, claim=claim)) for angle, words in queries_for(text)]


def names(source, text=CLAIM):
    return {document.name for found in search(source, text) for document in found.documents}


def test_a_folder_is_read_in_every_format_and_encoding(shelf):
    (shelf / "deep").mkdir()
    (shelf / "deep/note.md").write_text(f"# Roads\n\n{CLAIM}")
    (shelf / "old.TXT").write_text(CLAIM, encoding="utf-16")
    (shelf / "page.html").write_text(f"<html><body><article><p>{CLAIM} {SALE * 4}</p></article></body></html>")
    (shelf / ".hidden.txt").write_text(CLAIM)
    write(shelf / "a.jsonl", one=CLAIM, two=SALE)
    write(shelf / "b.jsonl", one=CLAIM)
    assert names(corpus(shelf)) == {"deep/note.md", "old.TXT", "page.html", "a.jsonl#one", "b.jsonl#one"}


@pytest.mark.parametrize("claim", ["埃尔威克大桥已经关闭", "Мост закрыт для движения", "Le péage a doublé"])
def test_any_script_is_searched(shelf, claim):
    assert names(corpus(write(shelf / "c.jsonl", hit=claim, other=SALE)), claim) == {"hit"}


def test_later_documents_crowd_out_nothing(shelf):
    later = {f"later{n}": {"text": CLAIM, "published": "2026-04-03"} for n in range(5)}
    path = write(shelf / "c.jsonl", **later, old={"text": f"{CLAIM} {SALE}", "published": "2026-04-02"})
    assert names(corpus(path, limit=2)) == {"old"}


def test_empty_missing_and_broken_never_read_alike(shelf):
    assert all(not found.documents and not found.incomplete for found in search(corpus(shelf)))
    with pytest.raises(Unconfigured, match=r"absent\.jsonl does not exist"):
        search(corpus(shelf / "absent.jsonl"))
    (shelf / "c.jsonl").write_text(f'{{"text": "{CLAIM}"}}\n{{"text": \n')
    (shelf / "scan.pdf").write_bytes(b"%PDF-1.4 cut short")
    for _ in ("cold", "warm"):
        found = search(corpus(shelf))[0]
        assert len(found.documents) == 1
        assert "c.jsonl" in found.incomplete
        assert "scan.pdf" in found.incomplete


def test_only_what_changed_is_indexed_again(shelf, monkeypatch):
    (shelf / "note.txt").write_text(CLAIM)
    write(shelf / "c.jsonl", sale=SALE)
    names(corpus(shelf))
    split, terms = [], corpus_index.terms
    monkeypatch.setattr(corpus_index, "terms", lambda text: split.append(text.strip()) or terms(text))
    write(shelf / "c.jsonl", sale=SALE, new=f"Update: {CLAIM}")
    assert names(corpus(shelf)) == {"note.txt", "new"}
    assert split == [f"Update: {CLAIM}"]
    (shelf / "note.txt").unlink()
    assert names(corpus(shelf)) == {"new"}


def test_any_half_written_part_of_the_index_is_made_again(shelf):
    path = write(shelf / "c.jsonl", hit=CLAIM, other=SALE)
    names(corpus(path))
    for kept in [file for file in (shelf / "cache").rglob("*") if file.is_file() and file.name != "lock"]:
        kept.write_bytes(kept.read_bytes()[: kept.stat().st_size // 2])
        assert names(corpus(path)) == {"hit"}


def test_threads_and_processes_share_one_index(shelf):
    path = write(shelf / "c.jsonl", hit=CLAIM, **{f"d{n}": f"{SALE} {n}" for n in range(500)})
    code = f"import sys, pathlib, {corpus_index.__name__} as m; m.open_index(*map(pathlib.Path, sys.argv[1:]))"
    with subprocess.Popen([sys.executable, "-c", code, path, shelf / "cache"]) as other, ThreadPoolExecutor(8) as pool:
        assert list(pool.map(names, [corpus(path), corpus(path)] * 4)) == [{"hit"}] * 8
    assert other.returncode == 0


def test_refresh_tells_of_edits_and_retractions_but_absence_is_not_deletion(shelf):
    path = write(shelf / "c.jsonl", edited=CLAIM, retracted=CLAIM, removed=CLAIM)
    held = [document.replace(source="library") for document in search(corpus(path))[0].documents]
    write(path, edited=SALE, retracted={"text": CLAIM, "retracted": True})
    today = corpus(path).refresh(held)
    assert today["library:edited"].text == SALE
    assert today["library:retracted"].retracted
    assert "library:removed" not in today


def test_a_reranker_that_cannot_be_had_leaves_the_keyword_search(shelf, monkeypatch):
    def fail(pairs):
        raise Unconfigured("the model could not be downloaded")

    monkeypatch.setattr(ranking, "installed", lambda: True)
    monkeypatch.setattr(ranking, "relevance", fail)
    assert names(corpus(write(shelf / "c.jsonl", hit=CLAIM, other=SALE))) == {"hit"}


@pytest.mark.slow
def test_every_relevant_document_is_returned_and_no_other(shelf):
    filler = "Residents met on Tuesday to discuss the budget, the school roof and a new playground. " * 6
    relevant = {
        "reopened": "Elwick bridge reopens",
        "post": "Avoid downtown tonight. They have shut the Elwick bridge and nothing is getting across.",
        "denial": f"{filler}Cars are crossing the Elwick bridge as usual, and it was never shut.",
    } | {f"article{n}": f"On day {n} the Elwick bridge stayed shut to vehicles. {filler}" for n in range(12)}
    others = {"sale": SALE, "web": f"Traffic to the council's website rose. {filler}", "shop": "The bakery is closed."}
    assert names(corpus(write(shelf / "c.jsonl", **relevant, **others))) == set(relevant)
