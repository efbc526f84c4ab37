"""The right answers in a file of cases. They are kept apart from the cases, so that judging never sees them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from claimwatch.core.errors import InputError
from claimwatch.core.types import Label, Stance
from claimwatch.settings.cases import Case, load_cases
from claimwatch.settings.files import at
from claimwatch.settings.records import Record, read_records
from claimwatch.settings.strict import unknown

VERDICTS = ("supported", "contradicted", "disputed", "unsupported")
NEUTRAL = "neutral"

_VERDICT_OF = {
    Label.ESTABLISHED: "supported",
    Label.ATTRIBUTED: "supported",
    Label.UNVERIFIED: "supported",
    Label.UNVERIFIABLE: "unsupported",
}
_TRUTH = {"true": True, "false": False, "unknown": None}


@dataclass(frozen=True)
class Gold:
    verdict: str
    truth: bool | None = None
    """Whether the claim is in fact true, if that is known."""
    stances: Mapping[str, str] = field(default_factory=dict)
    """For the case's own documents, by name."""
    evidence: Mapping[str, str] | None = None
    """The stance of each document that a search ought to find, by name."""


def verdict_of(label: str) -> str:
    """The gate's labels also weigh who says so, which a data set's four verdicts do not."""
    return _VERDICT_OF.get(Label(label), str(label)) if label in list(Label) else label


def load_labelled(path: Path) -> list[tuple[Case, Gold]]:
    records = zip(load_cases(path), read_records(path), strict=True)
    return [(case, _gold(case, record, at(path, line))) for case, (line, record) in records]


def _gold(case: Case, record: Record, where: str) -> Gold:
    if record.get("gold") is None:
        raise InputError(f"{where}: needs a 'gold' label: {', '.join(VERDICTS)}")
    verdict = verdict_of(_one_of(record["gold"], {*VERDICTS, *Label}, "gold label", where))
    truth = {"supported": True, "contradicted": False}.get(verdict)
    if record.get("gold_truth") is not None:
        truth = _TRUTH[_one_of(record["gold_truth"], _TRUTH, "gold_truth", where)]
    stances = {
        document.name: _one_of(written["gold_stance"], {*Stance, NEUTRAL}, "gold_stance", where)
        for document, written in zip(case.documents or (), record.get("documents") or (), strict=True)
        if written.get("gold_stance") is not None
    }
    return Gold(verdict, truth, stances, _evidence(record.get("gold_evidence"), where))


def _evidence(written: object, where: str) -> dict[str, str] | None:
    if written is None:
        return None
    if not isinstance(written, dict) or not all(isinstance(entry, dict) for entry in written.values()):
        raise InputError(f'{where}: gold_evidence should look like {{"d1": {{"stance": "supports"}}}}')
    return {name: _one_of(entry.get("stance"), set(Stance), "stance", where) for name, entry in written.items()}


def _one_of(written: object, valid: Collection[str], kind: str, where: str) -> str:
    if (value := str(written).strip().lower()) not in valid:
        raise InputError(f"{where}: {unknown(kind, value, valid)}")
    return value
