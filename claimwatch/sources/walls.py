"""Tells an article from the cookie notice, paywall, bot check or error page that is served in its place."""

import re

from claimwatch.core.text import sentences

COOKIE_NOTICE = "a cookie notice"

_LONGEST_WALL = 2000
_LONGEST_CONSENT_FORM = 10_000
_CONSENT_TALK = re.compile(r"cookie|consent|privacy|personali[sz]ed|your (?:data|device|choices|preferences)", re.I)
_ADDRESSED = re.compile(r"\b(?:we|our|your?)\b", re.I)
_WALLS = {
    "a bot check": r"""
        (verify|verifying|confirm|prove|make\ sure)\ (that\ )?you(\ are|['’]re)\ (a\ human|human|not\ a\ (ro)?bot)
        | are\ you\ a\ (robot|human) | checking\ (if\ the\ site|your\ browser) | ^just\ a\ moment | attention\ required!
        | (complete|solve)\ the\ (captcha|security\ check) | unusual\ (traffic|activity)\ from\ your | ray\ id\b
        | security\ of\ your\ connection | press\ (&|and)\ hold | you\ have\ been\ blocked | ^access\ denied\W*$
        | you\ don['’]t\ have\ permission\ to\ access | access\ to\ this\ page\ has\ been\ denied""",
    "a demand for JavaScript": r"""
        (enable|turn\ on)\ (javascript|js\b|cookies) | javascript\ (is\ (disabled|required|not\ available)|must\ be)
        | disable\ (your|any)\ ad.?block | (site|page|app)\ requires\ javascript""",
    COOKIE_NOTICE: r"""
        \b(we|this\ (web)?site|our\ (partners|(web)?site))\b.{0,60}\b(uses?|stores?)\b.{0,40}\bcookies
        | (accept|reject|allow|manage)\ (all\ )?cookies | (accept|reject)\ all\W*$ | (our|your)\ cookie\ \w+
        | ^cookie\ (settings|preferences|policy|notice|consent) | we\ (value|care\ about|respect)\ your\ privacy
        | ^before\ you\ continue | by\ (clicking|continuing).{0,80}you\ (agree|consent)
        | (verwenden|verwendet|nutzen|utilisons|utilise|utilizamos|usamos|utilizziamo)\b.{0,30}\bcookies?""",
    "a paywall": r"""
        (subscribe|register|sign\ up|log\ ?in|sign\ in|account)\b.{0,30}\bto\ (continue|keep\ reading|read|unlock|view)
        | to\ (continue|keep)\ reading | (article|content|story)\ is\ (only\ )?(for|available|reserved|exclusive).{0,30}
          (subscribers|members) | already\ (a\ (subscriber|member)|have\ an\ account) | ^subscribers?.only
        | you(\ have|['’]ve)\ (reached|used|read).{0,40}(limit|free\ (articles|stories)) | ^subscribe\ (now|today)
        | (get|for)\ unlimited\ (digital\ )?access | réservé\ aux\ abonnés | nur\ für\ abonnenten
        | exclusivo\ para\ suscriptores | ^(please\ )?(log\ ?in|sign\ in)\W*$ | forgot\ (your\ )?password""",
    "an error page": r"""
        ^(error\ )?404\b\W*((page\ )?not\ found|$) | ^(page\ )?not\ found\W*$ | ^(503\ )?service\ unavailable\W*$
        | (this|the)\ page\b.{0,40}(not\ be\ found|does\ not\ exist|doesn['’]t\ exist|no\ longer\ available)
        | not\ available\ in\ your\ (country|region)""",
}
_PATTERNS = {kind: re.compile(pattern, re.I | re.X | re.M) for kind, pattern in _WALLS.items()}


def wall(text: str) -> tuple[str, str] | None:
    """The kind of wall that a text shows, and whatever comes before the wall starts."""
    if _is_all_about_consent(text):
        return COOKIE_NOTICE, ""
    if len(text) > _LONGEST_WALL:
        return None
    for sentence in sentences(text):
        for kind, pattern in _PATTERNS.items():
            if pattern.search(sentence.of(text)):
                return kind, text[: sentence.start].strip()
    return None


def _is_all_about_consent(text: str) -> bool:
    """A consent form can be as long as an article, but unlike a report on privacy it speaks as "we" to "you"."""
    if len(text) > _LONGEST_CONSENT_FORM or not _PATTERNS[COOKIE_NOTICE].search(text):
        return False
    said = [sentence.of(text) for sentence in sentences(text)]
    pleas = [each for each in said if _CONSENT_TALK.search(each) and _ADDRESSED.search(each)]
    return 3 * sum(map(len, pleas)) > 2 * len(text)
