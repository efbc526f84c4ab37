"""The rule-made queries: for a claim, against it, and around it."""

import re

from claimwatch.core.text import STOP_WORDS
from claimwatch.core.types import Angle

_TERM = re.compile(r"""[^\s"“”„«»()\[\]{},;:!?，。；：！？、]+(?:[,:]\d+)*%?""")
_NEGATIONS = frozenset({"no", "not", "never", "cannot"})
_MOST_TERMS = 12
_SUBJECT_TERMS = 3
_DOUBT = "false denied"


def queries_for(claim: str) -> list[tuple[Angle, str]]:
    """Plain words, with the letters of every script as written."""
    found = [term for raw in _TERM.findall(claim) if any(map(str.isalnum, term := raw.strip(".'‘’")))]
    terms = list(dict.fromkeys(t for t in found if t.casefold() not in STOP_WORDS or _is_acronym(t))) or found
    subject = _most_telling([t for t in terms if t.casefold() not in _NEGATIONS] or terms, _SUBJECT_TERMS, claim)
    stated = _most_telling(terms, _MOST_TERMS, claim)
    around = subject if len(subject) < len(terms) or len(terms) < 3 else _most_telling(subject, 2, claim)
    queries = {
        " ".join(around) or claim: Angle.AROUND,
        " ".join([*subject, _DOUBT]): Angle.AGAINST,
        " ".join(stated) or claim: Angle.FOR,
    }
    return sorted(((angle, text) for text, angle in queries.items()), key=lambda query: list(Angle).index(query[0]))


def _most_telling(terms: list[str], count: int, claim: str) -> list[str]:
    """Names first, then what comes early, as the subject does. Figures last, since the other side gives others."""

    def weight(term: str) -> tuple[bool, bool]:
        is_name = _is_acronym(term) or (not term.islower() and not claim.startswith(term)) or term == terms[0]
        return term[0].isdigit(), not is_name

    chosen = sorted(terms, key=weight)[:count]
    return [term for term in terms if term in chosen]


def _is_acronym(term: str) -> bool:
    return len(term) > 1 and term.isupper()
