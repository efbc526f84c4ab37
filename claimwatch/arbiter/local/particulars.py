"""The names and numbers in a claim, which a text must share if it is to be about the same thing."""

import re

from claimwatch.core.text import STOP_WORDS
from claimwatch.retrieval.keywords import terms

_NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)*")
_QUANTITY = re.compile(
    r"(?:One|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten|Eleven|Twelve|\w+teen|Dozens|Hundreds|Thousands|Millions"
    r"|(?:Twen|Thir|For|Fif|Six|Seven|Eigh|Nine)ty|Half|Many|Few|No|Nobody|Every\w*)\b"
)
_CAPITALISED = re.compile(r"\b[A-Z][\w-]+")
_CLAUSES = re.compile(r";|\b(?:and|but|while|as well as)\b", re.IGNORECASE)


def numbers(text: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(text)}


def names(text: str) -> set[str]:
    """Stems of capitalised words. The first word may be capitalised for no other reason, so it is left out."""
    found = (match[0] for match in _CAPITALISED.finditer(text, 1) if match[0].lower() not in STOP_WORDS)
    return set(terms(" ".join(found)))


def another_subject(claim: str, text: str) -> bool:
    """Whether the text has every word of the claim except the name that opens it."""
    missing = set(terms(claim)) - set(terms(text))
    opening = terms(" ".join(word for word in claim.split()[:3] if word[0].isupper() and not _QUANTITY.match(word)))
    return bool(missing) and terms(claim)[0] in missing and missing <= set(opening)


def parts(claim: str) -> list[str]:
    """What stands on each side of an "and"; nothing for a claim that is all one piece."""
    found = [part for part in _CLAUSES.split(claim) if terms(part)]
    return found if found[1:] else []
