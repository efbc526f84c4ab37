"""A fictional desk on disk, swept through the real pipeline but without Prefect."""

import json
import os
import subprocess
import sys
from datetime import date

import yaml

from claimwatch.pipeline.desk import open_desk
from claimwatch.pipeline.publishing import compile_edition, publish
from claimwatch.pipeline.sweeping import open_sweep, order_for, plan, work_through

BRIDGE = "The Elwick bridge is closed to traffic."
EXPERT = "expert@example.org"


def post(author, text, **more):
    return {"id": author, "author": author, "url": f"https://chirp.example/{author}/1", "text": text} | more


def article(site, text, **more):
    return {"id": site, "url": f"https://{site}.example/story", "text": text} | more


class Newsroom:
    """Two corpora, `posts` and `press`, and one watchlist, `harbour`. Change the attributes, then sweep."""

    def __init__(self, folder, **settings):
        self.folder, self.config = folder, folder / "claimwatch.yaml"
        self.posts, self.press = [], []
        self.watchlist = {"name": "harbour", "recipients": [EXPERT], "claims": [{"id": "bridge", "claim": BRIDGE}]}
        sources = {
            "posts": {"type": "corpus", "channel": "stream", "path": "posts.jsonl"},
            "press": {"type": "corpus", "channel": "record", "path": "press.jsonl"},
        }
        self.settings = {"sources": sources} | settings

    def write(self):
        (self.folder / "watchlists").mkdir(parents=True, exist_ok=True)
        self.config.write_text(yaml.safe_dump(self.settings, sort_keys=False))
        (self.folder / "watchlists/harbour.yaml").write_text(yaml.safe_dump(self.watchlist))
        for name, documents in (("posts", self.posts), ("press", self.press)):
            (self.folder / f"{name}.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in documents))
        return self.config

    def open(self):
        return open_desk(self.write())

    def sweep(self, night, email=True):
        """`night` is a date, or a day of March 2026."""
        with self.open() as desk:
            return sweep_desk(desk, night if isinstance(night, date) else date(2026, 3, night), email)

    def rule(self, night):
        """Sweep, and return the only ruling."""
        (ruling,) = self.sweep(night).edition.rulings
        return ruling

    def run(self, *arguments, **options):
        return claimwatch(*arguments, "--config", self.write(), **options)


def sweep_desk(desk, night, email=True):
    with open_sweep(desk, order_for(desk, as_of=night, email=email)) as sweep:
        agenda = plan(sweep)
        work_through(sweep.run, range(len(agenda.claims)))
        return publish(desk, compile_edition(sweep, agenda), email)


def claimwatch(*arguments, env=None, **options):
    """The real command, in a process of its own."""
    command = [sys.executable, "-m", "claimwatch", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), timeout=900, **options)


def lines(output):
    return [json.loads(line) for line in output.splitlines()]
