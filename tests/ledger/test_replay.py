import json

from tests.ledger.records import review, sql, two_nights
from tests.support.desk import BRIDGE, lines


def test_a_night_replays_offline_under_its_own_policy(newsroom, command, database, model, monkeypatch):
    first, second = two_nights(newsroom)
    _, struck = review(database, second.serial, "strike", reason="A hoax.", document="press:port")
    newsroom.watchlist["ignore"] = ["port.example", "chirp.example"]
    monkeypatch.delenv(model.key_env)
    asked = len(model.requests)
    for name, ruling in [
        ([second.serial], second),
        ([f"#{struck.serial}"], struck),
        ([first.run], first),
        (["bridge", "--as-of", "2026-03-01"], first),
        (["harbour/bridge"], struck),
    ]:
        status, printed = command("replay", *name, "--json")
        (again,) = lines(printed)
        assert (status, again.pop("replay")["outcome"]) == (0, "same")
        assert again == json.loads(ruling.model_dump_json())
    status, printed = command("replay", second.serial)
    assert BRIDGE in printed
    assert "replays exactly" in printed
    assert len(model.requests) == asked
    for name in (["99"], ["nothing"], [""], ["9" * 30], ["bridge", "--as-of", "2026-02-01"]):
        assert command("replay", *name) == (2, "")


def test_a_replay_says_whether_it_differs_or_lacks_text(newsroom, command, database):
    first, second = two_nights(newsroom)
    assert command("erase", "posts:bo")[0] == 0
    assert command("replay", first.serial)[0] == 0, "nothing rested on that post"

    sql(database, """UPDATE rulings SET body = REPLACE(body, '"unverified"', '"established"') WHERE id = 1""")
    status, printed = command("replay", first.serial, "--json")
    (again,) = lines(printed)
    assert (status, again["label"], again["replay"]["differences"]) == (1, "unverified", ["label"])

    command("erase", "press:port")
    status, printed = command("replay", second.serial)
    assert status == 1
    assert "cannot be replayed: the text of press:port was erased" in printed

    newsroom.press.clear()
    later = newsroom.rule(3)
    assert (later.label, command("replay", later.serial)[0]) == ("unverified", 0)
    newsroom.watchlist["ignore"] = ["chirp.example"]
    assert newsroom.rule(4).change.cause == "policy_changed"
