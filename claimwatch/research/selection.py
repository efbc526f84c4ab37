"""The analyst without a language model: it offers `drawing` only the sentences that state a finding on the topic."""

import re
from collections.abc import Iterator, Sequence

from claimwatch.core.assertions import standalone_sentences
from claimwatch.core.claims import Claim
from claimwatch.core.documents import Document
from claimwatch.core.text import content_words, sentences
from claimwatch.pipeline.drawing import Drawn, draw
from claimwatch.pipeline.run import Run
from claimwatch.retrieval.keywords import terms
from claimwatch.retrieval.relevance import coverage, relevance

_HEADING = re.compile(
    r"(?:(?:MAIN |DATA |AUTHORS' )?(?:CONCLUSIONS?|INTERPRETATION|DISCUSSION|RESULTS?|FINDINGS|SYNTHESIS)"
    r"(?:(?: AND |/)(?:RELEVANCE|SIGNIFICANCE|INTERPRETATION))?|FUNDING|(?:CLINICAL )?TRIAL REGISTRATION):? "
)
_SECTIONS = (re.compile("CONCLUSION|INTERPRETATION|DISCUSSION"), re.compile("RESULT|FINDING|SYNTHESIS"))
_SIGNPOST = re.compile(r"^(?:first|second|third|last|final)(?:ly)?, |^(?:furthermore|moreover|in addition), ", re.I)
_NO_FINDING = re.compile(
    r"\b(?:aim(?:s|ed)?|objectives?|purpose|hypothesi[sz]\w+|unclear|unknown|little is known|widely used|the authors"
    r"|investigated|studied|underway|further (?:investigation|research|stud\w+)|(?:is|are) (?:needed|warranted)"
    r"|(?:was|were) (?:\w+ly )?(?:assigned|recruited|enrolled|included|assessed|measured|evaluated|examined|searched"
    r"|analy[sz]ed|calculated|used))\b",
    re.I,
)
_GENERIC = frozenset(
    terms("prevent reduce increase lower raise improve affect effect cause help work treat link relate associate")
    + terms("risk event outcome evidence known")
)
"""Questions have these words whatever they are about."""
_COVERAGE = (0.75, 0.5)
"""How much of the topic a sentence and its title must name. The second is for when nothing meets the first."""
_A_DOCUMENT = 2


def select(run: Run, topic: Claim, documents: Sequence[Document], known: Sequence[str], most: int) -> Drawn:
    """Every document's best sentence comes before any document's second, so that no one source fills the report."""
    subject = " ".join(word for word in content_words(topic.text) if not _GENERIC.intersection(terms(word)))
    subject = subject or topic.text
    for share in _COVERAGE[:1] if known else _COVERAGE:
        if said := [(text, d) for d in documents for text in _findings(d, subject, share)]:
            break
    else:
        return {}
    scores = relevance([(topic.text, text) for text, _ in said])
    best: dict[str, list[str]] = {}
    for place in sorted(range(len(said)), key=lambda place: -scores[place]):
        best.setdefault(said[place][1].key, []).append(said[place][0])
    order = [texts[turn] for turn in range(_A_DOCUMENT) for texts in best.values() if texts[turn:]]
    by_key = {document.key: document for document in documents}
    digests = [by_key[key].replace(text="\n\n".join(texts[:_A_DOCUMENT]), id=key) for key, texts in best.items()]
    drawn = draw(run, topic.replace(text=subject), digests, known, most)
    return {
        text: [by_key[digest.id or ""] for digest in drawn[text]]
        for text in sorted(drawn, key=lambda text: order.index(text) if text in order else len(order))
    }


def _findings(document: Document, subject: str, share: float) -> list[str]:
    """Of a paper's abstract, the conclusions, or else the results. Its background is other people's work."""
    named_first = set(terms(subject)[:1])
    said = list(_under_headings(document.text))
    structured = any(heading for heading, _ in said)
    for section in _SECTIONS if structured else [re.compile("")]:
        if found := [
            text
            for heading, sentence in said
            if section.search(heading) and not _NO_FINDING.search(sentence)
            for text in standalone_sentences(_SIGNPOST.sub("", sentence))
            if named_first <= set(terms(text)) and coverage(subject, f"{document.title or ''} {text}") >= share
        ]:
            return found
    return []


def _under_headings(text: str) -> Iterator[tuple[str, str]]:
    heading = ""
    for span in sentences(text):
        sentence = span.of(text)
        if found := _HEADING.match(sentence):
            heading, sentence = found[0], sentence[found.end() :]
        yield heading, sentence
