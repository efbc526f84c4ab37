"""From a claim and a passage to a reading."""

from collections.abc import Sequence

from claimwatch.arbiter.base import GAP, Passage
from claimwatch.core.documents import Mark, Reading
from claimwatch.core.text import content_words, sentences
from claimwatch.core.types import Stance
from claimwatch.retrieval.models import encoder

READER = "local"
MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


def read(pairs: Sequence[tuple[str, Passage]]) -> list[Reading]:
    return [Reading(reader=READER, marks=_marks(claim, passage)) for claim, passage in pairs]


def _marks(claim: str, passage: Passage) -> tuple[Mark, ...]:
    wanted = set(content_words(claim))
    found = [span.of(part) for part in passage.text.split(GAP) for span in sentences(part)]
    best = sorted(found, key=lambda sentence: -len(wanted & set(content_words(sentence))))[:2]
    best = [sentence for sentence in best if len(wanted & set(content_words(sentence))) >= 2]
    if not best:
        return ()
    chances = encoder(MODEL, classifier=True).run(
        [(sentence, claim) for sentence in best], 256, lambda model, batch: model(**batch).logits.softmax(-1)
    )
    row = int(chances[:, 1].argmin())
    stance = (Stance.SUPPORTS, None, Stance.REFUTES)[int(chances[row].argmax())]
    return (Mark(stance=stance, quote=best[row], confidence=float(chances[row].max())),) if stance else ()
