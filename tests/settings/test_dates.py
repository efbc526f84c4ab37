from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimwatch.core.errors import InputError
from claimwatch.settings.dates import parse_date, parse_moment

SPELLINGS = """2026-04-13|20260413| 2026/4/13 |2026.04.13|13/04/2026|4/13/2026|13.4.2026|13 April 2026|April 13th, 2026
13-Apr-2026|Mon, 13 Apr 2026 23:30:00 -0500|2026年4月13日|2026-04-13T23:30:00-05:00"""


@pytest.mark.parametrize("text", SPELLINGS.replace("\n", "|").split("|"))
def test_spellings_with_one_meaning(text):
    assert parse_date(text) == date(2026, 4, 13)


@pytest.mark.parametrize("text", ["01/02/2026", "1.2.2026", "01-02-2026 10:00", "10:00 1/2/2026", "1. 2. 2026"])
def test_an_ambiguous_date_is_refused_with_both_readings(text):
    with pytest.raises(InputError, match="write 2026-02-01 or 2026-01-02"):
        parse_date(text)


@pytest.mark.parametrize(
    "text", ["", "soon", "April 2026", "13 April", "13/04/26", "2026-02-30", "2026-13-01", "46125"]
)
def test_nothing_is_filled_in_or_swapped(text):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        parse_date(text)


@pytest.mark.parametrize(
    "text", ["2026-04-13 10:00", "13 Apr 2026 12:00 CEST", "13 Apr 2026 12:00 GMT+2", "1776074400", "1776074400000"]
)
def test_zones_give_the_right_instant(text):
    assert parse_moment(text) == datetime(2026, 4, 13, 10, tzinfo=UTC)


def test_a_zone_with_several_meanings_is_refused():
    with pytest.raises(InputError, match="'IST' is unknown or ambiguous"):
        parse_moment("13 Apr 2026 12:00 IST")


@given(st.text("0123456789-/.:+ TZApr", max_size=24))
def test_any_text_is_a_date_or_an_input_error(text):
    try:
        assert parse_moment(text).utcoffset() is not None
    except InputError as error:
        assert "write" in str(error)
