"""The public data sets, each cut once into a part to fit on and a part to report on."""

import json
import os
import zlib
from pathlib import Path

DATA = Path(os.environ.get("CLAIMWATCH_TEST_DATA", "data"))
FILES = {
    "scifact": "scifact/claims.jsonl",
    "averitec": "averitec.jsonl",
    "emergent": "emergent.jsonl",
    "climate": "climate-fever.jsonl",
}
CORPUS = DATA / "scifact/corpus.jsonl"


def lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def group(case: dict) -> int:
    """SciFact has a claim and its negation on one abstract; they must fall on the same side of every cut."""
    return zlib.crc32(min(case.get("gold_cited") or [case["id"]]).encode())


def cases(name: str, *, held_out: bool) -> list[dict]:
    """Three tenths are held out. The order is shuffled but fixed, so the first N are a seeded sample."""
    part = [case for case in lines(DATA / FILES[name]) if (group(case) % 10 < 3) == held_out]
    return sorted(part, key=lambda case: zlib.crc32(case["claim"].encode()))
