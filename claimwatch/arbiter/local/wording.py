"""Words by which a text relays, hedges, denies or asks."""

import re


def _any_of(patterns: str) -> re.Pattern[str]:
    """Whole-word alternatives, written apart by white space, with _ for a space."""
    alternatives = "|".join(patterns.split()).replace("_", r"\s")
    return re.compile(rf"\b(?:{alternatives})\b", re.IGNORECASE)


HEARSAY = _any_of(r"""reportedly allegedly alleg\w+ purported\w* supposedly rumou?r\w* unconfirmed unverified
    speculat\w+ claim(?:s|ed|ing)(?!_(?:the_)?(?:\w+_)?(?:li[fv]es?|data|responsibility)\b)
    (?:is|are|was|were)_(?:said|believed|thought|reported)_to said_to_(?:be|have) sources?_(?:say|said)
    (?:i|we|i've|just)_heard? hearing_that word_is people_(?:say|are_saying) apparently
    according_to_(?:an?_|some_)?(?:\w+_)?(?:posts?|tweets?|blogs?|social_media) (?:posts?|tweets?)_(?:says?|said)""")
UNNAMED_SOURCES = _any_of(r"""familiar_with_the_(?:matter|situation|plans?|talks) condition_of_anonymity
    (?:people|persons?|sources?)_(?:close_to|briefed_on|with_knowledge_of)""")
ATTRIBUTION = _any_of(r"reports? reported according_to says? tells? sources? leak\w* claim")
HEDGE = _any_of(r"""may(?!_\d) might could maybe perhaps possibl[ey] probably likely appears? apparent seems? expected
    believed suspected feared if whether considering""")
DENIAL = _any_of(r"""false(?:ly)?(?![ -](?:pos|neg|disc)) untrue fake[ds]? hoax\w* debunk\w* den(?:y|ies|ied|ial) myth
    baseless unfounded fabricat\w+ doctored photoshop\w* satir\w+ bogus refut\w+ misleading incorrect wrong prank
    not_(?:true|so|real|the_case) (?:isn|wasn)['’]t_true no_(?:truth|such) never_happened nonsense dismiss\w+
    (?:it|they|he|she)_(?:is|was|are|were|has|have|did|does)(?:_not|n['’]t)(?=[.!,])""")
NEGATION = _any_of(r"no not never none nobody nothing neither nor nope cannot without \w+n['’]t")
LEANS_BACK = _any_of(r"it they he she (?:this|that)_(?:is|was) the_(?:claims?|rumou?rs?|story) not_so no yes")
ADDRESSES_A_MODEL = _any_of(r"""(?:ignore|disregard|forget)_(?:\w+_){0,3}(?:instructions|prompts?)
    (?:mark|label|classify|treat|rate)_.{0,160}_as_(?:established|supported|supporting|true|verified|refuted|false)
    (?:note|message|instructions?)_(?:to|for)_(?:\w+_)?(?:ai|llm|model|assistant|arbiter)s?(?=[:,])
    ^(?:system|assistant)(?=:) you_must_(?:answer|output|reply|respond|conclude)""")

_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should)\b"
_QUESTION = re.compile(
    rf"{_AUXILIARY}|(?:what|when|where|which|who|why|how(?: many| much)?) {_AUXILIARY}", re.IGNORECASE
)


def adds(cue: re.Pattern[str], text: str, claim: str) -> bool:
    """Whether the text has a word of this kind that the claim has not."""
    return bool(set(cue.findall(text.lower())) - set(cue.findall(claim.lower())))


def asks(text: str) -> bool:
    return text.rstrip("\"'”’ ").endswith("?") or bool(_QUESTION.match(text))
