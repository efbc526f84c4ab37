"""Drawing a topic's assertions out of documents. A language model writes them; the local one selects sentences."""

from collections.abc import Sequence

from pydantic import BaseModel

from claimwatch.arbiter import local
from claimwatch.arbiter.base import Passage, Question
from claimwatch.arbiter.llm import Data, Models, Role, Tier
from claimwatch.arbiter.passages import passage_for
from claimwatch.core import particulars, voices
from claimwatch.core.assertions import standalone_sentences
from claimwatch.core.claims import Claim, default_id
from claimwatch.core.documents import Document
from claimwatch.core.errors import ServiceError
from claimwatch.core.quotes import locate
from claimwatch.core.text import overlap, stems
from claimwatch.core.types import Stance
from claimwatch.pipeline.run import Run
from claimwatch.retrieval.embeddings import embed

ROLE = Role("assertions", Tier.STRONG, "assertions.md", reply_tokens=1500)

_PASSAGE_CHARS = 1200
_LONGEST_ASSERTION = 400
_ON_TOPIC = 0.4
_ALIKE = 0.6
_SENTENCES_A_DOCUMENT = 3

Drawn = dict[str, list[Document]]
"""Assertions, best first, with the documents that make them. One already known appears in its known words."""


class _Written(BaseModel):
    assertion: str
    document: str
    quote: str
    same_as: str | None = None


class _Reply(BaseModel):
    assertions: list[_Written]


def draw(run: Run, topic: Claim, documents: Sequence[Document], known: Sequence[str], most: int) -> Drawn:
    if not documents:
        return {}
    common = particulars.common_words(" ".join([topic.text, *known, *(document.text for document in documents)]))
    if run.models:
        try:
            return _written(run, run.models, topic, documents, known, most, common)
        except ServiceError:
            if not any(entry.model == "local" for entry in run.desk.settings.arbiter.fallback):
                raise
    return _selected(run, topic, documents, known, common)


def _written(
    run: Run,
    models: Models,
    topic: Claim,
    documents: Sequence[Document],
    known: Sequence[str],
    most: int,
    common: set[str],
) -> Drawn:
    shown = {f"d{number}": document for number, document in enumerate(documents, start=1)}
    followed = {f"a{number}": text for number, text in enumerate(known, start=1)}
    prompt: list[str | Data] = [
        Data("topic", topic.text),
        *(Data(f"followed assertion {name}", text) for name, text in followed.items()),
        *(Data(f"document {name}", passage_for(topic.text, d, _PASSAGE_CHARS).text) for name, d in shown.items()),
        f"List at most {most} new assertions.",
    ]
    drawn: Drawn = {}
    for written in models.ask(ROLE, prompt, _Reply, [topic.key]).assertions:
        text, document = " ".join(written.assertion.split()), shown.get(written.document)
        if not (document and _grounded(text, written.quote, document, topic, common)):
            run.meter.note("refused", ROLE.name, [topic.key], action=text, why="its document does not say so")
            continue
        same = followed.get(written.same_as or "")
        if not same or particulars.differ(text, same, common):
            same = next((other for other in [*known, *drawn] if default_id(other) == default_id(text)), text)
        drawn.setdefault(same, []).append(document)
    return drawn


def _grounded(text: str, quote: str, document: Document, topic: Claim, common: set[str]) -> bool:
    """Even an unverified line is printed, so the model may not put words in anyone's mouth."""
    if not (text.isprintable() and len(text) <= _LONGEST_ASSERTION and locate(quote, document.text)):
        return False
    context = f"{topic.text} {document.title or ''} {document.text}"
    own_words = stems(text) - stems(topic.text)
    return (not own_words or overlap(own_words, quote) >= 0.5) and not particulars.additions(text, context, common)


def _selected(run: Run, topic: Claim, documents: Sequence[Document], known: Sequence[str], common: set[str]) -> Drawn:
    """Cluster the on-topic sentences, and rank the clusters by how many voices they have."""
    said = [
        (text, d)
        for d in documents
        for text in standalone_sentences(passage_for(topic.text, d, 4 * _PASSAGE_CHARS).text)
    ]
    texts = list(dict.fromkeys([topic.text, *known, *(text for text, _ in said)]))
    vectors = dict(zip(texts, embed(texts), strict=True))
    drawn: Drawn = {}
    for text, document in sorted(said, key=lambda pair: (-(vectors[pair[0]] @ vectors[topic.text]), pair[0])):
        # A shared place name alone brings two sentences close, so most of the topic's words must be there too.
        on_topic = vectors[text] @ vectors[topic.text] >= _ON_TOPIC and overlap(stems(topic.text), text) >= 0.5
        if on_topic and sum(document in makers for makers in drawn.values()) < _SENTENCES_A_DOCUMENT:
            nearest = sorted({*known, *drawn}, key=lambda other: (-(vectors[other] @ vectors[text]), other))
            alike = (
                o for o in nearest if vectors[o] @ vectors[text] >= _ALIKE and not particulars.differ(o, text, common)
            )
            drawn.setdefault(next((o for o in alike if _restates(run, topic, o, text)), text), []).append(document)
    return dict(sorted(drawn.items(), key=lambda item: -len({voices.voice(document) for document in item[1]})))


def _restates(run: Run, topic: Claim, one: str, other: str) -> bool:
    """Embeddings put "opened" next to "closed", so the reader must find that one sentence implies the other."""
    if default_id(one) == default_id(other):
        return True
    questions = [Question(topic.replace(text=claim), [Passage(text)]) for claim, text in ((one, other), (other, one))]
    answers = local.LocalArbiter(run.meter).read(questions)
    stances = {mark.stance for answer in answers for reading in answer.readings.values() for mark in reading.marks}
    return bool(stances) and Stance.REFUTES not in stances
