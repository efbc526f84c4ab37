"""The body of the email: as much of a page as fits below the size at which mail clients clip."""

import quopri
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import css_inline

from claimwatch.report import render
from claimwatch.report.edition import Section
from claimwatch.report.markup import html_templates
from claimwatch.report.page import Entry, Group, Page
from claimwatch.report.wording import count, series

MOST_BYTES = 78_000
_MOST_LINES = 250
_MOST_ALERTS = 12
_QUOTED_STORIES = 15
_QUOTED_FIRST_RULINGS = 20
_URGENCY = {"correction": 0, "change": 1, "review": 2, "overtaken": 3, "new": 5, None: 6}
_UNRULED = 4

inliner = css_inline.CSSInliner(keep_at_rules=True, load_remote_stylesheets=False, minify_css=True)


@dataclass(frozen=True)
class Selection:
    """The most urgent entries of a page."""

    page: Page
    room: int

    @cached_property
    def shown(self) -> set[Entry]:
        return set(sorted(self.page.entries, key=_urgency)[: self.room])

    @cached_property
    def quoted(self) -> set[Entry]:
        first = self.page.of_kind("new")
        return {*self._stories[:_QUOTED_STORIES], *(first if len(first) <= _QUOTED_FIRST_RULINGS else ())}

    @property
    def most_alerts(self) -> int:
        return min(_MOST_ALERTS, self.room + 1)

    @property
    def sections(self) -> Iterator[tuple[Section, list[tuple[Group, list[Entry]]]]]:
        """What is left to show below the stories. Headings with no claim under them use up the spare room."""
        below = self.shown.difference(self._stories)
        spare = self.room - len(self.shown)
        for section, groups in self.page.sections:
            kept = []
            for group in groups:
                if entries := [entry for entry in group.entries if entry in below]:
                    kept.append((group, entries))
                elif not group.entries and spare > 0:
                    kept.append((group, []))
                    spare -= 1
            if kept or (section.retired and spare > 0):
                spare -= not kept
                yield section, kept

    @property
    def pointer(self) -> str:
        omitted = [entry for entry in self.page.entries if entry not in self.shown]
        if not omitted:
            return "The attached report has every quote, what was left out and the queries tried."
        kinds = Counter(entry.kind for entry in omitted)
        urgent = [count(kinds[kind], kind) for kind in ("correction", "change") if kinds[kind]]
        among = f", among them {series(urgent)}" if urgent else ""
        return f"Not shown here: {count(len(omitted), 'more claim')}{among}. The attached report has them all."

    @cached_property
    def _stories(self) -> list[Entry]:
        return [entry for _, entries in self.page.stories for entry in entries]


def bodies(page: Page) -> tuple[str, str]:
    """The plain text and the HTML, which show the same entries."""

    def html(room: int) -> str:
        template = html_templates().get_template("report/digest.html")
        return inliner.inline(template.render(page=page, selection=Selection(page, room)))

    room = _MOST_LINES
    if encoded_size(body := html(room)) > MOST_BYTES:
        room = bisect_right(range(1, room), MOST_BYTES, key=lambda lines: encoded_size(html(lines)))
        body = html(room)
    return render.text("report/digest.txt", markdown=False, page=page, selection=Selection(page, room)), body


def encoded_size(html: str) -> int:
    """As it travels, which for text beyond ASCII is up to three times its size in UTF-8."""
    encoded = quopri.encodestring(html.encode())
    return len(encoded) + encoded.count(b"\n")


def _urgency(entry: Entry) -> int:
    return _UNRULED if entry.kind is None and entry.line.unruled else _URGENCY[entry.kind]
