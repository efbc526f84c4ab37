"""A small fictional library, a desk over it, and well-behaved answers for the roles."""

import json
import re
from datetime import date

from claimwatch.core.text import sentences
from claimwatch.pipeline.desk import open_desk
from claimwatch.research import orders, workflow
from claimwatch.research.conclusion import conclude
from claimwatch.research.publishing import publish

NIGHT = date(2026, 4, 2)
CLAIM = "The Elwick bridge is closed to traffic."
TOPIC = "Elwick bridge"


def page(name, text, **more):
    return {"id": name, "url": f"https://{name}.example/news", "text": text} | more


def hidden(name, password, text=CLAIM):
    """Only a search for `password` finds it, since its padding puts it below the first hit of the claim's own."""
    padding = " ".join(f"{password}{number}" for number in range(60))
    return page(name, f"{text} {padding}.", title=password)


def questions(*asked):
    return {"questions": [{"question": question, "angle": angle} for question, angle in asked]}


def draft(*written):
    return {"paragraphs": [{"sentences": [{"text": text, "cites": list(cites)} for text, *cites in written]}]}


def faithful_analyst(asked):
    firsts = [(label.split()[1], sentences(text)[0].of(text)) for label, text in asked.data if "document" in label]
    return {"assertions": [{"assertion": said, "document": name, "quote": said} for name, said in firsts]}


def faithful_writer(asked):
    written = []
    for label, text in asked.data:
        if name := re.match(r"claim (c\d+)", label):
            hedge = re.search(r"“([^”]* that|[^”]* whether)”", label)
            written.append((f"{hedge[1]} {text[0].lower()}{text[1:]}" if hedge else text, name[1]))
    return draft(*written)


def unchanged_draft(asked):
    return dict(asked.data)["draft"]


class Library:
    def __init__(self, folder, server):
        self.folder, self.config = folder, folder / "claimwatch.yaml"
        self._settings = {"arbiter": server.settings}
        self.configure()

    def configure(self, limit=25, **settings):
        self._settings |= settings
        source = {"type": "corpus", "channel": "record", "path": "corpus.jsonl", "limit": limit}
        self.config.write_text(json.dumps(self._settings | {"sources": {"library": source}}))

    def stock(self, *pages):
        (self.folder / "corpus.jsonl").write_text("\n".join(map(json.dumps, pages)))

    def desk(self):
        return open_desk(self.config)

    def start(self, kind, text, **options):
        with self.desk() as desk:
            return orders.start(desk, orders.order_for(desk, kind, text, NIGHT, **options))

    def carry_out(self, run, after_each_step=lambda inquiry: None):
        with self.desk() as desk, orders.open_inquiry(desk, run) as (inquiry, order):
            while not inquiry.over:
                workflow.step(inquiry)
                after_each_step(inquiry)
            return publish(desk, conclude(inquiry), order.recipients)

    def deep(self, claim=CLAIM):
        return self.carry_out(self.start("deep", claim))

    def research(self, topic=TOPIC, **options):
        return self.carry_out(self.start("research", topic, **options))
