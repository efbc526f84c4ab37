"""Small fictional desks."""

import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from types import SimpleNamespace

import yaml

from claimwatch.pipeline.desk import open_desk
from claimwatch.pipeline.publishing import compile_edition, publish
from claimwatch.pipeline.sweeping import open_sweep, order_for, plan, work_through
from tests.support.mail import MailServer
from tests.support.models import compatible, honest_reader
from tests.support.prefect import PATIENCE
from tests.support.services import Item, stand_in

OPERATOR = "operator@example.org"
BRIDGE = "The Elwick bridge is closed to traffic."


@contextmanager
def services(facts=(BRIDGE,)):
    """A scripted model, a source that states these facts, and a mail server."""
    items = [Item(fact, published=datetime(2020, 1, 1, tzinfo=UTC)) for fact in facts]
    with compatible() as model, stand_in("hackernews", items) as source, MailServer() as mail:
        yield SimpleNamespace(model=model, source=source, mail=mail)


def write_desk(folder, services, **settings):
    (folder / "watchlists").mkdir(parents=True, exist_ok=True)
    basics = {
        "arbiter": services.model.settings | {"scouts": False},
        "sources": {"notices": services.source.settings | {"channel": "record", "primary": True}},
        "email": services.mail.config | {"operator": OPERATOR},
    }
    config = folder / "claimwatch.yaml"
    config.write_text(yaml.safe_dump(basics | settings))
    return config


class Stall:
    """A reader that, the first time that it meets this claim, keeps its caller waiting until released."""

    def __init__(self, claim):
        self._claim, self.reached, self.release = claim, threading.Event(), threading.Event()

    def __call__(self, asked):
        if self._claim in [text for text, _ in asked.claims.values()] and not self.reached.is_set():
            self.reached.set()
            self.release.wait(PATIENCE)
        return honest_reader(asked)


def write_watchlist(folder, name, claims=(BRIDGE,), **settings):
    """Its one reader is NAME@example.org."""
    watchlist = {"claims": list(claims), "recipients": [f"{name}@example.org"]} | settings
    draft = folder / f"{name}.draft"
    draft.write_text(yaml.safe_dump(watchlist))
    return draft.replace(folder / "watchlists" / f"{name}.yaml")


def sweep_without_prefect(config, names=(), as_of=None, **order):
    with open_desk(config) as desk, open_sweep(desk, order_for(desk, names, as_of, **order)) as sweep:
        agenda = plan(sweep)
        work_through(sweep.run, range(len(agenda.claims)))
        return publish(desk, compile_edition(sweep, agenda), sweep.order.email)
