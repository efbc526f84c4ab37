"""The conversation with the mail server."""

import smtplib
import ssl
from base64 import b64encode
from contextlib import suppress
from typing import Self

from claimwatch.core.errors import AuthFailed, ClaimwatchError, ServiceError, Unconfigured, Unreachable
from claimwatch.outbound.secrets import redact, secret
from claimwatch.report.message import domain, on_the_wire
from claimwatch.report.wording import shorten, tidy
from claimwatch.settings.schema import EmailSettings

TIMEOUT_SECONDS = 60.0
_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_TOO_LARGE = 552
_CLOSING = 421


class NotSent(ClaimwatchError):
    """One message was not accepted, or may not have been. Others can still be tried."""


class ContentRefused(NotSent):
    """The server will never take this message as it is."""


class MailServer:
    """Connects when first needed. A ServiceError means that the server cannot be used at all."""

    def __init__(self, email: EmailSettings) -> None:
        self._email = email
        self._port = email.port or _PORTS[email.security]
        self._smtp: smtplib.SMTP | None = None
        self.name = f"{email.host}:{self._port}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
        self._drop()

    def send(self, recipient: str, content: bytes) -> None:
        smtp = self.connect()
        sender, to = on_the_wire(self._email.sender), on_the_wire(recipient)
        try:
            smtp.sendmail(sender, [to], content, [] if (sender + to).isascii() else ["SMTPUTF8"])
        except OSError as error:  # Every error of smtplib is one.
            self._drop()
            raise _refusal(error) from error

    def connect(self) -> smtplib.SMTP:
        if self._smtp and not self._is_alive(self._smtp):
            self._drop()
        try:
            return self._smtp or self._open()
        except (OSError, UnicodeError) as error:
            self._drop()
            raise self._explain(error) from error

    def _open(self) -> smtplib.SMTP:
        email, password = self._email, secret("SMTP_PASSWORD")
        if email.username and not password:
            raise Unconfigured("email.username is set, but SMTP_PASSWORD is not")
        me = domain(email.sender)
        if email.security == "tls":
            context = ssl.create_default_context()
            self._smtp = smtplib.SMTP_SSL(email.host, self._port, me, timeout=TIMEOUT_SECONDS, context=context)
        else:
            self._smtp = smtplib.SMTP(email.host, self._port, me, timeout=TIMEOUT_SECONDS)
        if email.security == "starttls":
            self._smtp.starttls(context=ssl.create_default_context())
        self._smtp.ehlo_or_helo_if_needed()
        if email.username and password:
            _log_in(self._smtp, email.username, password)
        return self._smtp

    @staticmethod
    def _is_alive(smtp: smtplib.SMTP) -> bool:
        """Servers hang up on a connection that has carried many messages."""
        try:
            return smtp.noop()[0] != _CLOSING
        except OSError:
            return False

    def _drop(self) -> None:
        if self._smtp:
            self._smtp.close()
        self._smtp = None

    def _explain(self, error: Exception) -> ServiceError:
        server, words = f"the mail server {self.name}", _words(error)
        if isinstance(error, smtplib.SMTPAuthenticationError):
            return AuthFailed(f"{server} refused email.username and SMTP_PASSWORD: {words}")
        if isinstance(error, ssl.SSLCertVerificationError):
            advice = "for a private authority, set SSL_CERT_FILE"
            return Unreachable(f"the certificate of {server} is not trusted: {error.verify_message} ({advice})")
        if isinstance(error, smtplib.SMTPNotSupportedError | ssl.SSLError):
            return Unconfigured(f"{server} does not suit the settings; check email.security and email.port: {words}")
        return Unreachable(f"cannot reach {server}: {words}")


def _log_in(smtp: smtplib.SMTP, username: str, password: str) -> None:
    if (username + password).isascii():
        smtp.login(username, password)
        return
    # smtplib encodes credentials as ASCII, although AUTH PLAIN takes UTF-8.
    code, reply = smtp.docmd("AUTH PLAIN", b64encode(f"\0{username}\0{password}".encode()).decode())
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _refusal(error: OSError) -> NotSent:
    words = _words(error)
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return NotSent(f"the mail server refused the address: {words}")
    if isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code != _TOO_LARGE:
        return NotSent(f"the mail server refused the sender: {words}")
    if isinstance(error, smtplib.SMTPResponseException):
        return ContentRefused(words) if error.smtp_code >= 500 else NotSent(f"the mail server put it off: {words}")
    if isinstance(error, smtplib.SMTPNotSupportedError):
        return NotSent("the mail server cannot carry an address that is not in ASCII")
    return NotSent(f"the mail server did not confirm it: {words}")


def _words(error: Exception) -> str:
    reply: tuple[int, bytes | str] | None = None
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        reply = next(iter(error.recipients.values()))
    elif isinstance(error, smtplib.SMTPResponseException):
        reply = error.smtp_code, error.smtp_error
    words = getattr(error, "strerror", None) or str(error) or type(error).__name__
    if reply:
        code, text = reply
        words = f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
    return shorten(tidy(redact(words)), 300).rstrip(".")
