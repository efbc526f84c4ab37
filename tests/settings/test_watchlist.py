from datetime import UTC, date, datetime

import pytest

from claimwatch.core.claims import Policy, default_id
from claimwatch.core.types import Label

NIGHT = date(2026, 4, 2)
FULL = """\
recipients: [The Desk <Desk@example.org>, desk@example.org]
timezone: america/new york
Notify: On change
sources: [posts, library]
primary: port.example
trusted: harbourtimes.example; coastpost.example
interested: [@portco]
ignore:
  - *.junk.example
Min record origins: 2
required-sources: [library]
max_age: 2 weeks
sign_off: Yes
labels: {Unverified: reported by one customer}
claims:
  - The Elwick bridge is closed.
  - {id: tolls, claim: Tolls doubled., claimant: [@drivers], max_age: 30d, depth: DEEP}
topics:
  - Elwick bridge repairs
"""


def test_a_watchlist_becomes_claims_under_its_policy(watchlist):
    harbour = watchlist(FULL)
    bridge, tolls = harbour.claims_on(NIGHT)
    [repairs] = harbour.topics_on(NIGHT)

    assert (harbour.name, harbour.recipients, harbour.notify) == ("harbour", ("desk@example.org",), "on_change")
    assert harbour.policy == Policy(
        primary=("port.example",),
        trusted=("harbourtimes.example", "coastpost.example"),
        interested=("@portco",),
        ignore=("*.junk.example",),
        min_record_origins=2,
        required_sources=("library",),
        max_age_days=14,
        timezone="America/New_York",
        sign_off=True,
        wording={Label.UNVERIFIED: "reported by one customer"},
    )
    assert (bridge.id, bridge.policy, bridge.deep) == (default_id(bridge.text), harbour.policy, False)
    assert (tolls.key, tolls.as_of, tolls.deep, tolls.sources) == ("harbour/tolls", NIGHT, True, ("posts", "library"))
    assert tolls.policy == harbour.policy.replace(claimant=("@drivers",), max_age_days=30)
    assert repairs.text == "Elwick bridge repairs"


def test_the_night_is_the_date_in_the_watchlists_zone(watchlist):
    assert watchlist(FULL).night(datetime(2026, 4, 3, 2, tzinfo=UTC)) == NIGHT


def test_a_watchlist_survives_its_own_dump(watchlist):
    harbour = watchlist(FULL)
    assert type(harbour).model_validate_json(harbour.model_dump_json()) == harbour


@pytest.mark.parametrize(
    ("written", "schedule"),
    [
        ("", "0 2 * * *"),
        ("schedule: off", None),
        ("schedule: null", None),
        ("schedule: false", None),
        ("schedule: */5 * * * *", "*/5 * * * *"),
    ],
)
def test_schedules(watchlist, written, schedule):
    assert watchlist(f"claims: []\n{written}").schedule == schedule


def test_a_repeated_claim_is_one_claim(watchlist):
    [claim] = watchlist("claims:\n- Tolls doubled.\n- tolls  doubled").claims
    assert claim.text == "Tolls doubled."


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("recipents: [a@example.org]", "did you mean 'recipients'?"),
        ("recipients: [desk.example.org]", "not an email address"),
        ('recipients: ["a@example.org\\nBcc: b@example.org"]', "not an email address"),
        ("name: _mine", "may not start with _"),
        ("name: a/b", "hold a slash"),
        ("schedule: 0 25 * * *", "not a schedule"),
        ("schedule: 0 0 30 2 *", "not a schedule"),
        ("schedule: 02:00", "five cron fields"),
        ("timezone: Europe/Pariss", "did you mean 'Europe/Paris'?"),
        ("timezone: UTC+2", "name the zone"),
        ("max_age: 12 hours", "not a number of days"),
        ("max_age: 1.000", "not a number of days"),
        ("max_age: 0", "greater than or equal to 1"),
        ("notify: sometimes", "'always' or 'on_change'"),
        ("sources: []", "nothing would be searched"),
        ("primary: port.example coast.example", "not one domain"),
        ("labels: {establised: fact}", "did you mean 'established'?"),
        ("topics: [Tolls doubled.]", "same id as a claim"),
        ("- {id: a, claim: Fares fell.}", "already belongs to 'Fares rose.'"),
        ("- {claim: Tolls doubled., depth: deep}", "twice with different settings"),
        ("- {id: b}", "claims.claim: is required"),
        ("- " + "long " * 500, "limit of 2000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_value_is_refused_with_its_line(refusal, written, message):
    problem = refusal(f"claims:\n- Tolls doubled.\n- {{id: a, claim: Fares rose.}}\n{written}\n")
    assert problem.startswith("line 4: ")
    assert message in problem
