"""Mail is first queued in the store, then sent, so that neither a crash nor a mail server can lose it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from email.message import EmailMessage

from claimwatch.core.errors import InputError, ServiceError
from claimwatch.outbound.secrets import redact
from claimwatch.report import digest, files, readers, render
from claimwatch.report.edition import Edition, Section
from claimwatch.report.message import Attachment, compose, reduced
from claimwatch.report.plan import Plan, plan
from claimwatch.report.smtp import ContentRefused, MailServer, NotSent
from claimwatch.report.wording import count, distinct, series
from claimwatch.settings.schema import EmailSettings
from claimwatch.settings.values import bare_address
from claimwatch.store import outbox
from claimwatch.store.database import Store

_ATTEMPTS_BEFORE_SUBJECT_ONLY = 2


def queue_digests(store: Store, edition: Edition, email: EmailSettings) -> int:
    """Queues a digest for each recipient who is due one, and returns how many."""
    return sum(
        _queue_digest(store, replace(edition, sections=sections), email, recipient)
        for recipient, sections in _audiences(edition, email).items()
    )


def queue_message(
    store: Store, email: EmailSettings, recipients: Iterable[str], subject: str, text: str, html: str | None = None
) -> None:
    """Queues one copy for each recipient. `html` is sent as it is given."""
    with store.writing():
        for recipient in distinct(map(_address, recipients)):
            _queue(store, recipient, compose(email.sender, recipient, subject, text, html))


def deliver(store: Store, email: EmailSettings) -> list[str]:
    """Sends all that waits, each recipient's in order. Returns what went wrong, in words."""
    if not outbox.waiting(store):
        return []
    with outbox.sole_sender(store), MailServer(email) as server:
        held: dict[str, str] = {}
        for item in outbox.waiting(store):
            if item.recipient in held:
                continue
            try:
                _send(server, item, outbox.message(store, item))
            except NotSent as error:
                held[item.recipient] = str(error)
                outbox.mark_failed(store, item, str(error))
            except ServiceError as error:
                return _problems(store, held, otherwise=str(error))
            else:
                outbox.mark_sent(store, item)
        return _problems(store, held)


def alert_operator(email: EmailSettings, text: str) -> list[str]:
    """Sends at once and needs no database, since that may be what failed. Returns what went wrong, in words."""
    operator, text = email.operator or email.sender, redact(text)
    subject = "claimwatch: " + text.strip().partition("\n")[0]
    try:
        with MailServer(email) as server:
            server.send(operator, compose(email.sender, operator, subject, text).as_bytes())
    except (ServiceError, NotSent) as error:
        return [f"The operator, {_address(operator)}, could not be told: {error}."]
    return []


def probe(email: EmailSettings) -> str:
    """Connects and logs in, sending nothing. Says what worked, or raises a ServiceError."""
    with MailServer(email) as server:
        server.connect()
    security = "without encryption" if email.security == "none" else f"over {email.security.upper()}"
    return f"{server.name} answers {security}" + (f" and accepts {email.username}" if email.username else "")


def _audiences(edition: Edition, email: EmailSettings) -> dict[str, tuple[Section, ...]]:
    audiences: dict[str, tuple[Section, ...]] = {}
    for section in edition.sections:
        for recipient in distinct(map(_address, section.recipients)):
            audiences[recipient] = (*audiences.get(recipient, ()), section)
    # The readers of a watchlist that would not load are unknown, and would take the silence for a quiet night.
    if edition.problems and (email.operator or not audiences):
        audiences.setdefault(_address(email.operator or email.sender), (Section("claimwatch", notify="on_change"),))
    return audiences


def _queue_digest(store: Store, edition: Edition, email: EmailSettings, recipient: str) -> bool:
    """A long report takes seconds to render, so that is done outside the transaction, and again if it was overtaken."""

    def memory() -> object:
        return outbox.told(store, recipient), outbox.covered(store, recipient, edition.night)

    while True:
        before = memory()
        tonight = plan(edition, readers.recall(store, recipient, edition))
        message = _digest(tonight, email, recipient)
        # One transaction: a reader counts as told exactly when the message that tells them is safe.
        with store.writing():
            if memory() == before:
                outbox.tell(store, recipient, {key: told.model_dump_json() for key, told in tonight.told.items()})
                if message is not None:
                    _queue(store, recipient, message, edition.night, tonight.covers)
                return message is not None


def _digest(tonight: Plan, email: EmailSettings, recipient: str) -> EmailMessage | None:
    if not (tonight.digest and tonight.report):
        return None
    report = Attachment(f"{files.stem(tonight.report.edition)}.html", render.page_html(tonight.report))
    return compose(email.sender, recipient, tonight.digest.subject, *digest.bodies(tonight.digest), report)


def _queue(
    store: Store, recipient: str, message: EmailMessage, night: date | None = None, covers: Iterable[str] = ()
) -> None:
    outbox.add(store, recipient, str(message["Message-ID"]), message.as_bytes(), night, covers)


def _send(server: MailServer, item: outbox.Waiting, content: bytes) -> None:
    """A message that can never pass would hold up all that follow it, so less and less of it is offered."""
    try:
        server.send(item.recipient, content)
    except ContentRefused as refusal:
        try:
            server.send(item.recipient, reduced(content, str(refusal), keep_text=True))
        except ContentRefused:
            if item.attempts < _ATTEMPTS_BEFORE_SUBJECT_ONLY:
                raise NotSent(f"the mail server refused the message: {refusal}") from refusal
            server.send(item.recipient, reduced(content, str(refusal), keep_text=False))


def _problems(store: Store, held: dict[str, str], otherwise: str | None = None) -> list[str]:
    counts = Counter(item.recipient for item in outbox.waiting(store))
    by_cause: dict[str, list[str]] = {}
    for recipient in counts:
        if cause := held.get(recipient, otherwise):
            by_cause.setdefault(cause, []).append(recipient)
    return [
        f"{count(sum(counts[name] for name in names), 'email')} to {series(names, 5)} not sent, "
        f"and kept in the outbox: {cause}."
        for cause, names in by_cause.items()
    ]


def _address(mailbox: str) -> str:
    try:
        return bare_address(mailbox).lower()
    except ValueError as error:
        raise InputError(str(error)) from None
