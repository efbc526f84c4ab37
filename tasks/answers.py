"""The report and the email that answer a single check."""

from collections.abc import Sequence
from textwrap import shorten

from prefect import task
from prefect.cache_policies import NO_CACHE

from claimwatch.core.rulings import Ruling
from claimwatch.pipeline.desk import Desk
from claimwatch.pipeline.publishing import Published
from claimwatch.report import delivery, render
from claimwatch.report.edition import Edition, Section
from claimwatch.report.files import write_reports
from claimwatch.store import ledger
from claimwatch.tasks.steps import show_report, unwalked


def report_check(desk: Desk, ruling: Ruling, recipients: Sequence[str]) -> Published:
    published = _answer(unwalked(desk), unwalked(ruling), recipients)
    show_report(published.report.with_suffix(".md"))
    return published


@task(name="report and email the check", cache_policy=NO_CACHE)
def _answer(desk: Desk, ruling: Ruling, recipients: Sequence[str]) -> Published:
    settings = desk.settings
    edition = Edition(
        run=ruling.run,
        night=ruling.as_of,
        sections=(Section("Check", rulings=(ruling,)),),
        usage=ruling.usage,
        ledger_head=ledger.head(desk.store),
        review_url=settings.serve.review_url,
        note=settings.note,
    )
    report = write_reports(edition, desk.reports_dir)
    if not (recipients and settings.email):
        return Published(edition, report)
    # A subject that was cut short must still not read as a statement of the claim, so the outcome comes first.
    subject = f"Check, {'not ruled' if ruling.error else ruling.label}: {shorten(ruling.claim, 120, placeholder='…')}"
    text = "\n\n".join(filter(None, [settings.note, render.plain(ruling)]))
    delivery.queue_message(desk.store, settings.email, recipients, subject, text)
    return Published(edition, report, delivery.deliver(desk.store, settings.email))
