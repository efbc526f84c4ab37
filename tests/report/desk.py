"""A fictional desk's rulings, built by hand for the tests of reports."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from claimwatch.core.reviews import ReviewNote
from claimwatch.core.rulings import Change, Evidence, Exclusion, Ruling, SourceCheck
from claimwatch.core.types import Usage, sha256
from claimwatch.report.edition import Edition, Section

EXPERT = "expert@example.org"


def night(number):
    return date(2026, 4, 1) + timedelta(days=number - 1)


def quote(publisher, text="The bridge is closed.", stance="supports", day=1, **more):
    fields = {
        "document": publisher,
        "key": publisher,
        "source": "library",
        "channel": "stream" if publisher.startswith("x.com") else "record",
        "url": f"https://{publisher}/1",
        "published": datetime(2026, 4, day, 9, tzinfo=UTC) if day else None,
        "origin": publisher,
        "publisher": publisher,
        "read_by": "local",
        "sha256": sha256(text),
    }
    return Evidence(**fields | more, stance=stance, quote=text, start=0, end=len(text))


def check(source="posts", status="empty", **more):
    return SourceCheck(source=source, channel="stream", status=status, **{"queries": ("elwick bridge",)} | more)


def ruling(label="established", on=1, id="bridge", claim="The Elwick bridge is closed.", **more):
    fields = {"watchlist": "harbour", "reason": "A rule fired.", "evidence": (quote("port.example"),) if label else ()}
    return Ruling(**fields | more, id=id, claim=claim, label=label, as_of=night(on))


def changed(from_, cause="new_evidence"):
    return Change(from_=from_, cause=cause)


def left_out(publisher, why):
    return Exclusion(document=publisher, key=publisher, publisher=publisher, url=f"https://{publisher}/1", why=why)


def review(action="approve", label=None, reopened=False, reason="Rang the port."):
    at = datetime(2026, 4, 2, 8, tzinfo=UTC)
    return ReviewNote(action=action, reviewer="night editor", reason=reason, label=label, at=at, reopened=reopened)


def edition(*rulings, on=1, to=(EXPERT,), notify="always", **more):
    return Edition("run-1", night(on), (Section("harbour", to, notify, rulings),), **more)


def busy_night():
    """Every label, and most of what can go wrong."""
    checks = (check(status="quota_spent", detail="HTTP 402: no credit left"), check("library", "ok"))
    thin = {"sources_checked": checks, "on": 3, "serial": 7, "confidence": 0.62}
    rulings = (
        ruling(
            reason="A primary source supports it.",
            evidence=(
                quote("port.example", "The Elwick bridge is closed to all traffic until 20 April.", primary=True),
                quote("harbourtimes.example", "Police closed the bridge at dawn.", trusted=True, title="Bridge shut"),
                quote("coastpost.example", origin="harbourtimes.example", folded="wire"),
                quote("x.com/gull", "Just drove over it, it's open.", "refutes", day=2),
            ),
            **thin,
        ),
        ruling(
            "contradicted",
            id="tolls",
            claim="Tolls doubled in March.",
            reason="A primary source refutes it; only posts support it.",
            change=changed("established"),
            evidence=(
                quote("port.example", "Tolls did not change in March.", "refutes", day=3, primary=True),
                quote("x.com/drivers", "They doubled the toll overnight.", "reports", claimant=True),
            ),
            **thin,
        ),
        ruling(
            "attributed",
            id="ferry",
            claim="A relief ferry will run from Monday.",
            reason="Two origins report it; none confirms it.",
            change=changed("unverified"),
            evidence=(
                quote("coastpost.example", "A ferry is said to be starting on Monday.", "reports", 3, snippet=True),
                quote("x.com/skipper", "We sail Monday, first crossing at six."),
            ),
            **thin,
        ),
        ruling(
            "disputed",
            id="cable",
            claim="Corrosion caused the cable to fail.",
            reason="One origin supports it and one refutes it.",
            evidence=(
                quote("papers.example", "Pitting explained the loss of section (p<0.05).", notices=("preprint",)),
                quote("cables.example", "Our cable showed no corrosion.", "refutes", day=None, interested=True),
            ),
            excluded=(left_out("journal.example", "retracted"), left_out("blog.example", "quote_not_found")),
            **thin,
        ),
        ruling("unsupported", id="fine", claim="The contractor was fined.", evidence=(), **thin),
        ruling("unverifiable", 3, "otters", "Otters nest under the pier.", evidence=(), sources_checked=(check(),)),
        ruling(on=2, id="school", claim="The school bus is diverted.", stale=True, error="the model timed out"),
        ruling(None, 3, "mayor", "The mayor has resigned.", pending=True),
        ruling("unverified", id="cost", claim="Repairs will cost £4 million.", topic="Repairs", first=True, **thin),
    )
    section = Section("harbour", (EXPERT,), "always", rulings, ("Repairs", "Dredging"), ("Divers were called.",))
    section = replace(section, topic_checks={"Dredging": (check("library"),)})
    return Edition(
        "sweep-2026-04-03",
        night(3),
        (section,),
        failing_since={"posts": night(2)},
        paused="the $2.00 ceiling was reached",
        usage=Usage(model_calls=14, tokens=31200, usd=None),
        ledger_head=sha256("head"),
        review_url="http://127.0.0.1:8420",
        note="This desk is fictional.",
    )
