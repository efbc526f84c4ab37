"""The refuter's hunt for flaws in the evidence. A rebuttal counts only if code finds its quote."""

import re
from collections.abc import Iterator, Mapping, Sequence

from pydantic import BaseModel

from claimwatch.arbiter.llm import Data
from claimwatch.core import particulars
from claimwatch.core.quotes import locate
from claimwatch.core.rulings import Evidence
from claimwatch.core.text import Span, sentences
from claimwatch.pipeline.reading import Page, pages
from claimwatch.research.checker import weigh
from claimwatch.research.inquiry import Inquiry
from claimwatch.research.messages import Challenge, Flaw, Rebuttal, Recheck, Refusal
from claimwatch.research.roles import REBUTTER

_TARGETS = 8
_DOCUMENTS = 16
_MOST_A_ROUND = 6
_ADMISSION = re.compile(
    r"\b(?:limitations? of (?:this|the|our) (?:study|trial|analysis|review)|(?:main|major|key|study) limitations?"
    r"|limited by (?:\w+ ){0,3}(?:sample|design|follow-up|heterogeneity)|small sample|underpowered|residual confounding"
    r"|high risk of bias|low[- ]quality (?:evidence|studies|trials)|interpreted (?:with caution|cautiously)"
    r"|(?:results|findings|figures) are (?:preliminary|provisional))\b",
    re.IGNORECASE,
)


class _Proposed(BaseModel):
    target: str
    flaw: Flaw
    document: str
    quote: str


class _Reply(BaseModel):
    rebuttals: list[_Proposed]


def rebuttals_on(inquiry: Inquiry) -> list[Rebuttal]:
    """Those of earlier nights stand too, or confidence would swing back on every quiet night."""
    earlier = inquiry.board.earlier(Rebuttal) if inquiry.docket.remembers else []
    return [*earlier, *inquiry.board.all(Rebuttal)]


def rebut(inquiry: Inquiry, _: Sequence[Challenge]) -> None:
    run, docket, board = inquiry.run, inquiry.docket, inquiry.board
    verdict = weigh(run, docket).verdict
    counted = [item for item in verdict.evidence if not item.folded]
    targets = {f"e{number}": item for number, item in enumerate(counted[:_TARGETS], start=1)}
    excluded, quoted = {each.key for each in verdict.excluded}, {item.key for item in targets.values()}
    read = sorted(
        (page for page in pages(run, docket) if page.document.key not in excluded),
        key=lambda page: page.document.key not in quoted,
    )
    shown = {f"d{number}": page for number, page in enumerate(read[:_DOCUMENTS], start=1)}
    reply = inquiry.ask(REBUTTER, list(_briefing(inquiry, targets, shown)), _Reply) if targets and shown else None
    known = {(rebuttal.target, rebuttal.document, rebuttal.sha256) for rebuttal in rebuttals_on(inquiry)}
    for proposed in (list(_admissions(targets, shown)) if reply is None else reply.rebuttals)[:_MOST_A_ROUND]:
        try:
            rebuttal = _verified(proposed, targets, shown)
        except ValueError as error:
            board.post(Refusal(sender="checker", recipient=REBUTTER.name, what="rebuttal", why=(str(error),)))
            continue
        if (identity := (rebuttal.target, rebuttal.document, rebuttal.sha256)) not in known:
            known.add(identity)
            board.post(rebuttal)
    board.post(Recheck(sender=REBUTTER.name, recipient="checker"))


def _briefing(inquiry: Inquiry, targets: Mapping[str, Evidence], shown: Mapping[str, Page]) -> Iterator[Data]:
    names = {page.document.key: name for name, page in shown.items()}
    yield Data(f"claim, as of {inquiry.claim.as_of}", inquiry.claim.text)
    for name, item in targets.items():
        yield Data(f"evidence {name}, which {item.stance} it, from {names.get(item.key, 'elsewhere')}", item.quote)
    for name, page in shown.items():
        dated = f", {page.passage.published.date()}" if page.passage.published else ""
        yield Data(f"document {name}{dated}", page.passage.text)


def _admissions(targets: Mapping[str, Evidence], shown: Mapping[str, Page]) -> Iterator[_Proposed]:
    """Without a language model, the only flaw that can be told is one that a source admits to."""
    for target, item in targets.items():
        for name, page in shown.items():
            text = page.document.text if page.document.key == item.key else ""
            for sentence in (span.of(text) for span in sentences(text) if not _overlaps(item, *span)):
                if (found := _ADMISSION.search(sentence)) and not particulars.negated(sentence[: found.start()]):
                    yield _Proposed(target=target, flaw=Flaw.METHOD, document=name, quote=sentence)
                    break


def _verified(proposed: _Proposed, targets: Mapping[str, Evidence], shown: Mapping[str, Page]) -> Rebuttal:
    target, page = targets.get(proposed.target.strip()), shown.get(proposed.document.strip())
    if target is None or page is None:
        raise ValueError("the refuter named evidence or a document that it was not given")
    document = page.document
    if (span := locate(proposed.quote, document.text)) is None:
        raise ValueError("the quote is not in the document")
    span = _whole_sentences(span, document.text)
    if document.key == target.key and _overlaps(target, *span):
        raise ValueError("the quote is the very evidence under attack")
    return Rebuttal(
        sender=REBUTTER.name,
        recipient="checker",
        target=target.key,
        flaw=proposed.flaw,
        document=document.key,
        sha256=document.sha256,
        **span._asdict(),
    )


def _whole_sentences(quote: Span, text: str) -> Span:
    """A few words cut from a sentence can say its opposite."""
    touched = [span for span in sentences(text) if _overlaps(quote, *span)]
    return Span(touched[0].start, touched[-1].end)


def _overlaps(item: Evidence | Span, start: int, end: int) -> bool:
    return start < item.end and item.start < end
