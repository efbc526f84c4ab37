"""A conclusion's report: on disk, by email and for the terminal."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from claimwatch.core.types import sha256
from claimwatch.pipeline.desk import Desk
from claimwatch.report import delivery, render
from claimwatch.report.digest import inliner
from claimwatch.report.files import write_atomically
from claimwatch.report.markup import html_templates
from claimwatch.report.wording import count, percent, sentence
from claimwatch.research.conclusion import Conclusion
from claimwatch.research.messages import Ending
from claimwatch.research.report import Report, report_of


@dataclass(frozen=True)
class Published:
    conclusion: Conclusion
    report: Path
    """The HTML. The Markdown is beside it."""
    undelivered: Sequence[str] = ()

    @property
    def complete(self) -> bool:
        return self.conclusion.complete and not self.undelivered

    @property
    def shortfall(self) -> str:
        """Why it is not complete, in words."""
        conclusion = self.conclusion
        parts = [f"{count(len(conclusion.unruled), 'claim')} not ruled."] if conclusion.unruled else []
        parts += [sentence(f"Stopped early: {conclusion.cause}")] if conclusion.cause else []
        return " ".join([*parts, *self.undelivered])


def publish(desk: Desk, conclusion: Conclusion, recipients: Sequence[str] = ()) -> Published:
    """A run that was paused, or that failed, is emailed when it has been resumed."""
    report, email = report_of(desk, conclusion), desk.settings.email
    subject = conclusion.subject
    name = f"{subject.as_of}-{_template(report)}-{sha256(f'{conclusion.run} {subject.key}')[:8]}"
    path = desk.reports_dir / f"{name}.html"
    write_atomically(path.with_suffix(".md"), text(report, markdown=True))
    write_atomically(path, html(report))
    if not (recipients and email) or conclusion.ending in (Ending.PAUSED, Ending.FAILED):
        return Published(conclusion, path)
    body = inliner.inline(html(report, drawings=False))
    delivery.queue_message(desk.store, email, recipients, report.subject, text(report), body)
    return Published(conclusion, path, delivery.deliver(desk.store, email))


def html(report: Report, drawings: bool = True) -> str:
    """Mail clients drop SVG, and the words say all that the drawings do."""
    template = html_templates().get_template(f"research/{_template(report)}.html")
    return template.render(report=report, drawings=drawings, percent=percent)


def text(report: Report, markdown: bool = False) -> str:
    return render.text(f"research/{_template(report)}.txt", markdown, report=report, percent=percent)


def _template(report: Report) -> str:
    return "research" if report.conclusion.is_topic else "deep"
