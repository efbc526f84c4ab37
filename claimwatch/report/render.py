"""The full report, and one ruling for the terminal."""

import re

from claimwatch.core.reviews import ReviewNote
from claimwatch.core.rulings import Ruling
from claimwatch.report.edition import Edition
from claimwatch.report.lines import Line
from claimwatch.report.markup import html_templates, text_templates
from claimwatch.report.news import overnight
from claimwatch.report.page import Entry, Page


def html(edition: Edition) -> str:
    return page_html(Page(edition))


def page_html(page: Page) -> str:
    return html_templates().get_template("report/report.html").render(page=page)


def markdown(edition: Edition) -> str:
    return text("report/report.md", markdown=True, page=Page(edition))


def plain(ruling: Ruling, note: ReviewNote | None = None) -> str:
    line = Line(ruling, note)
    return text("report/ruling.txt", markdown=False, entry=Entry(line, overnight(line))).rstrip()


def text(template: str, markdown: bool, **context: object) -> str:
    rendered = text_templates(markdown).get_template(template).render(context)
    return re.sub(r"\n{3,}", "\n\n", re.sub(r" +\n", "\n", rendered)).strip() + "\n"
