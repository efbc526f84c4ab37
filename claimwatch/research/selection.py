"""The analyst without a language model: it offers `drawing` only the sentences that state a finding."""

import re
from collections.abc import Iterator, Sequence

from claimwatch.core.claims import Claim
from claimwatch.core.documents import Document
from claimwatch.core.text import sentences
from claimwatch.pipeline.drawing import Drawn, draw
from claimwatch.pipeline.run import Run

_HEADING = re.compile(r"^[A-Z][A-Z ,/&-]{3,}:?\s(?=[A-Z0-9][a-z0-9 ]|[A-Z]\w*[ -])")
_CONCLUDING = re.compile(r"CONCLUSION|INTERPRETATION|SIGNIFICANCE")
_REPORTING = re.compile(r"RESULT|FINDING|SYNTHESIS")
_NO_FINDING = re.compile(
    r"\b(?:aim(?:s|ed)?|objectives?|purpose|hypothesi[sz]\w+|unclear|unknown|uncertain|controversial|little is known"
    r"|(?:is|are) (?:needed|required|warranted)|should|(?:was|were) (?:\w+ly )?(?:assigned|recruited|enrolled|included"
    r"|assessed|measured|evaluated|examined|searched|analy[sz]ed|calculated|used))\b",
    re.IGNORECASE,
)
_A_DOCUMENT = 2


def select(run: Run, topic: Claim, documents: Sequence[Document], known: Sequence[str], most: int) -> Drawn:
    """Every document's best sentence comes before any document's second, so that no one source fills the report."""
    by_key = {document.key: document for document in documents}
    digests = [d.replace(text="\n\n".join(_findings(d.text)), id=d.key, source="") for d in documents]
    drawn = {
        text: [by_key[digest.id or ""] for digest in makers]
        for text, makers in draw(run, topic, digests, known, most).items()
    }
    turn: dict[str, int] = {}
    for text, makers in drawn.items():
        turn[text] = sum(drawn[earlier][0] is makers[0] for earlier in turn)
    return {text: drawn[text] for text in sorted(drawn, key=turn.__getitem__) if turn[text] < _A_DOCUMENT}


def _findings(text: str) -> list[str]:
    """Of a paper's abstract, the conclusions, or else the results. Its background is other people's work."""
    said = [(heading, sentence) for heading, sentence in _under_headings(text) if not _NO_FINDING.search(sentence)]
    for section in (_CONCLUDING, _REPORTING):
        if found := [sentence for heading, sentence in said if section.search(heading)]:
            return found
    return [sentence for _, sentence in said]


def _under_headings(text: str) -> Iterator[tuple[str, str]]:
    heading = ""
    for span in sentences(text):
        sentence = span.of(text)
        found = _HEADING.match(sentence)
        if found and (_CONCLUDING.search(found[0]) or _REPORTING.search(found[0])):
            heading, sentence = found[0], sentence[found.end() :]
        yield heading, sentence
