"""A sweep killed at any point, then run again, ends as an undisturbed one does."""

import multiprocessing
import os
import random
import shutil
import signal
from datetime import date
from itertools import count

import pytest
from sqlalchemy import Engine, event

from claimwatch.cli import main
from claimwatch.pipeline.desk import open_desk
from claimwatch.retrieval import ranking
from claimwatch.store import outbox
from tests.core.exhibits import REFUTES, SUPPORTS
from tests.support.desk import BRIDGE, EXPERT, Newsroom, article, post, sweep_desk
from tests.support.models import KEY

NIGHT = date(2026, 3, 2)
EDITOR = "editor@example.org"
REPAIRS = "The Elwick bridge repairs will take six weeks."


def sweep_until(config, fatal_statement, seen):
    """In a child process: die just before this SQL statement."""
    os.environ["GOOGLE_GENAI_API_KEY"] = KEY
    ranking.installed = lambda: False
    statements = count(1)

    @event.listens_for(Engine, "before_cursor_execute")
    def _(*_):
        seen.value = next(statements)
        if seen.value == fatal_statement:
            os.kill(os.getpid(), signal.SIGKILL)

    with open_desk(config) as desk:
        sweep_desk(desk, NIGHT)


def findings(published):
    return [
        ruling.model_dump(include={"id", "label", "reason", "evidence", "excluded", "change", "first", "thin"})
        for ruling in published.edition.rulings
    ]


@pytest.mark.slow
def test_a_sweep_killed_at_twenty_seeded_points_and_while_mailing(newsroom, model, mail, tmp_path_factory):
    newsroom.watchlist |= {"claims": [BRIDGE, "The island ferry sails hourly."], "topics": ["bridge repairs"]}
    newsroom.watchlist |= {"recipients": [EXPERT, EDITOR], "primary": ["port.example"]}
    newsroom.press = [article("port", SUPPORTS[0])]
    model.always["assertions"] = lambda asked: {
        "assertions": [
            {"assertion": text, "document": label.split()[1], "quote": text, "same_as": None}
            for label, text in asked.data
            if label.startswith("document") and text == REPAIRS
        ]
    }
    newsroom.sweep(1)
    newsroom.press = [article("port", REFUTES[0]), article("times", "The island ferry sails hourly now.")]
    newsroom.posts = [post("ana", REPAIRS), post("bo", SUPPORTS[2])]
    newsroom.write()

    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__, "google.genai", "claimwatch.sources.corpus"])
    seen = processes.Value("i", lock=False)

    def disturbed(fatal_statement=None, fatal_email=None):
        room = Newsroom(tmp_path_factory.mktemp("crash"))
        shutil.copytree(newsroom.folder, room.folder, dirs_exist_ok=True)
        mail.received.clear()
        child = processes.Process(target=sweep_until, args=(room.config, fatal_statement, seen))
        mail.on_message = lambda _: child.kill() if len(mail.received) == fatal_email and child.is_alive() else None
        child.start()
        child.join()
        assert child.exitcode == (-signal.SIGKILL if fatal_statement or fatal_email else 0)
        with open_desk(room.config) as desk:
            sent_when_killed = len(mail.messages)
            on_record = 2 - len(outbox.waiting(desk.store)) if sent_when_killed else 0
            published = sweep_desk(desk, NIGHT)
        assert main(["audit", "--config", str(room.config)]) == 0
        for recipient in (EXPERT, EDITOR):
            assert len({(m["Message-ID"], m["Subject"]) for m in mail.to(recipient)}) == 1
        # Only the message whose acceptance was not yet on record may go twice.
        assert len(mail.messages) == 2 + (sent_when_killed > on_record)
        return findings(published), mail.to(EXPERT)[0]["Subject"]

    undisturbed = disturbed()
    assert len(undisturbed[0]) == 3 and "correction" in undisturbed[1].lower()
    for point in sorted(random.Random(9).sample(range(1, seen.value - 5), 20)):
        assert disturbed(fatal_statement=point) == undisturbed, f"killed before statement {point}"
    for number in (1, 2):
        assert disturbed(fatal_email=number) == undisturbed
