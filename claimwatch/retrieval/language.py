"""The local models read English only."""

import re
import unicodedata

from claimwatch.core.text import STOP_WORDS, sentences, words

_FOREIGN = """der das und ist nicht ein eine für von mit wurde auf dem den sich zu im seit bleibt le les des est une
du et pour dans sur été pas au aux à qui que ont el la las los una por del con para está fue se en y ha sido il di che è
della sono alla não foi uma em da ao os het een van voor niet zijn och är för att på og er ikke til jest się nie na dla
ve bir için bu yang dan untuk tidak ja ei oli și este je"""
_IN_A_NAME = re.compile(r"\b(?:de la|v[oa]n de[rn]?|v[oa]n|bin)(?= [A-Z])")
_FOREIGN_WORDS = frozenset(_FOREIGN.split())
_ENGLISH_WORDS = (STOP_WORDS | {"no", "not"}) - {"a", "i", "s", "t", "in", "on", "an", "do", "so", "me", "also"}


def in_english(text: str) -> bool:
    """True unless there are signs of another language, so a bare name or number passes."""
    text = re.sub(r"https?://\S+|[@#]\w+", " ", text)
    letters = [unicodedata.name(letter, "") for letter in text if letter.isalpha() and not letter.isascii()]
    other_script = sum(not name.startswith("LATIN") for name in letters)
    if other_script > 1 and other_script > 0.3 * sum(map(str.isalpha, text)):
        return False
    english = sum(word in _ENGLISH_WORDS for word in words(text))
    # Capitalised words may be names, which are no sign of the language around them.
    plain = [word for word in re.findall(r"[^\W\d]+", _IN_A_NAME.sub("", text)) if word.islower()]
    foreign = sum(word in _FOREIGN_WORDS or (len(word) > 2 and not word.isascii()) for word in plain)
    return foreign < 2 or foreign <= english


def mostly_english(text: str) -> bool:
    foreign = sum(span.end - span.start for span in sentences(text) if not in_english(span.of(text)))
    return 2 * foreign <= len(text.strip())
