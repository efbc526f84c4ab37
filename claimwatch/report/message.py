"""Email messages, built once and then kept as bytes, so that every attempt sends the same one."""

from email import message_from_bytes, policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import NamedTuple

from claimwatch.report.wording import shorten, tidy
from claimwatch.settings.values import bare_address

_SUBJECT = 240
_POLICY = policy.SMTP.clone(cte_type="7bit")


class Attachment(NamedTuple):
    name: str
    html: str


def compose(
    sender: str, recipient: str, subject: str, text: str, html: str | None = None, attachment: Attachment | None = None
) -> EmailMessage:
    message = EmailMessage(_POLICY.clone(utf8=not (on_the_wire(sender) + on_the_wire(recipient)).isascii()))
    message["From"] = _mailbox(sender)
    message["To"] = _mailbox(recipient)
    # A header's parser would decode `=?utf-8?...?=`, and with it any line break hidden inside.
    message["Subject"] = shorten(tidy(subject), _SUBJECT).replace("=?", "= ?")
    message["Date"] = formatdate(localtime=True)
    message["Message-ID"] = make_msgid(domain=domain(sender))
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(text.encode(errors="replace").decode(), cte="quoted-printable")
    if html:
        message.add_alternative(html, subtype="html", cte="quoted-printable")
    if attachment:
        message.add_attachment(attachment.html, subtype="html", filename=attachment.name, cte="base64")
    return message


def reduced(content: bytes, why: str, keep_text: bool) -> bytes:
    """The same message without its HTML and attachment, or without any of its content."""
    message = message_from_bytes(content, policy=_POLICY.clone(utf8=not content.isascii()))
    body = message.get_body(("plain",))
    text = body.get_content() if body and keep_text else ""
    what = "only its text is sent, without any attachment" if text else "only its subject is sent"
    message.clear_content()
    message.set_content(
        f"The mail server refused this message ({why}), so {what}. Whoever runs claimwatch has the report.\n\n{text}"
    )
    return message.as_bytes()


def on_the_wire(mailbox: str) -> str:
    return f"{bare_address(mailbox).rpartition('@')[0]}@{domain(mailbox)}"


def domain(mailbox: str) -> str:
    name = bare_address(mailbox).rpartition("@")[2]
    try:
        return name.encode("idna").decode()
    except UnicodeError:
        return name  # The mail server will say what is wrong with it, to that recipient alone.


def _mailbox(mailbox: str) -> Address:
    name = tidy(mailbox.rpartition("<")[0]).strip('" ').replace("=?", "= ?")
    return Address(name, *on_the_wire(mailbox).rsplit("@", 1))
