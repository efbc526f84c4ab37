import socket
import subprocess
import sys
import time

import pytest

from claimwatch.core.errors import AuthFailed, InputError, Unconfigured, Unreachable
from claimwatch.report.delivery import alert_operator, deliver, probe, queue_digests, queue_message
from claimwatch.store import outbox
from tests.report.desk import EXPERT, edition, ruling
from tests.support.mail import MailServer, html_of, text_of, write_certificate

PILOT = "pilot@example.org"
SENDER = """
import sys, pathlib
from claimwatch.report.delivery import deliver
from claimwatch.settings.schema import EmailSettings
from claimwatch.store.database import Store
email = EmailSettings.model_validate_json(sys.argv[2])
sys.exit(len(deliver(Store.in_folder(pathlib.Path(sys.argv[1])), email)))
"""

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")


@pytest.fixture
def certificate(tmp_path, monkeypatch):
    path = write_certificate(tmp_path / "mail.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(path))
    return path


def queue(store, server, *subjects, to=(EXPERT,)):
    for subject in subjects:
        queue_message(store, server.settings, to, subject, "Text, £4.\n.\nEnd", "<p>HTML</p>")


def subjects(messages):
    return [message["Subject"] for message in messages]


def start_sender(folder, server):
    return subprocess.Popen([sys.executable, "-c", SENDER, folder, server.settings.model_dump_json(by_alias=True)])


@pytest.mark.parametrize(
    ("security", "password"), [("starttls", "pässword"), ("tls", "hunter22"), ("none", "hunter22")]
)
def test_mail_arrives_after_logging_in(store, certificate, monkeypatch, security, password):
    monkeypatch.setenv("SMTP_PASSWORD", password)
    with MailServer(security, certificate, ("desk", password)) as server:
        assert "accepts desk" in probe(server.settings)
        queue(store, server, "Hello")
        assert deliver(store, server.settings) == []
    [message] = server.to(EXPERT)
    assert text_of(message).splitlines() == ["Text, £4.", ".", "End"]
    assert html_of(message).strip() == "<p>HTML</p>"


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("fault", ["unknown authority", "another host"])
def test_a_bad_certificate_is_refused(tmp_path, monkeypatch, security, fault):
    path = write_certificate(tmp_path / "mail.pem", "127.0.0.2" if fault == "another host" else "127.0.0.1")
    if fault == "another host":
        monkeypatch.setenv("SSL_CERT_FILE", str(path))
    with MailServer(security, path) as server, pytest.raises(Unreachable, match=r"certificate .* is not trusted"):
        probe(server.settings)


def test_starttls_never_falls_back_to_the_clear(server):
    with pytest.raises(Unconfigured, match=r"check email\.security"):
        probe(server.settings.model_copy(update={"security": "starttls"}))


def test_a_missing_or_wrong_password_is_named_and_not_shown(monkeypatch):
    with MailServer(login=("desk", "right-one")) as server:
        with pytest.raises(Unconfigured, match="SMTP_PASSWORD is not"):
            probe(server.settings)
        monkeypatch.setenv("SMTP_PASSWORD", "wrong-one")
        with pytest.raises(AuthFailed, match="535") as caught:
            probe(server.settings)
    assert "wrong-one" not in str(caught.value)


def test_a_silent_server_times_out(server, monkeypatch):
    monkeypatch.setattr("claimwatch.report.smtp.TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(Unreachable, match="timed out"):
        probe(server.settings.model_copy(update={"port": silent.getsockname()[1]}))


def test_mail_waits_out_an_outage_and_keeps_its_order(store, server):
    server.stop()
    queue(store, server, "first", "second")
    [problem] = deliver(store, server.settings)
    assert problem.startswith(f"2 emails to {EXPERT} not sent, and kept in the outbox: cannot reach the mail server")
    server.start()
    assert deliver(store, server.settings) == deliver(store, server.settings) == []
    assert subjects(server.messages) == ["first", "second"]


@pytest.mark.parametrize("reply", ["450 Mailbox busy", "550 No such user", "421 Closing"])
def test_one_refused_recipient_holds_up_nobody_else(store, server, reply):
    server.refuse[EXPERT] = reply
    queue(store, server, "first", "second", to=(EXPERT, PILOT))
    [problem] = deliver(store, server.settings)
    assert EXPERT in problem
    assert reply in problem
    assert server.to(EXPERT) == []
    server.refuse.clear()
    assert deliver(store, server.settings) == []
    assert subjects(server.to(EXPERT)) == subjects(server.to(PILOT)) == ["first", "second"]


def test_a_later_message_never_overtakes_one_that_was_put_off(store, server):
    server.on_message = lambda message: "451 Try later" if message["Subject"] == "first" else None
    queue(store, server, "first", "second")
    assert "451 Try later" in deliver(store, server.settings)[0]
    assert subjects(server.messages) == ["first"]


def test_a_digest_that_is_too_large_goes_as_text(store, server):
    server.on_message = lambda message: "552 Too large" if message.is_multipart() else None
    queue_digests(store, edition(ruling()), server.settings)
    assert deliver(store, server.settings) == []
    refused, accepted = server.messages
    assert (accepted["Message-ID"], accepted["Subject"]) == (refused["Message-ID"], refused["Subject"])
    assert "552 Too large" in text_of(accepted)
    assert "The Elwick bridge is closed." in text_of(accepted)


def test_content_that_is_always_refused_does_not_block_the_outbox_for_ever(store, server):
    server.on_message = lambda message: "554 Spam" if "Elwick" in text_of(message) else None
    queue_digests(store, edition(ruling()), server.settings)
    queue(store, server, "next")
    assert [len(deliver(store, server.settings)) for _ in range(3)] == [1, 1, 0]
    assert "only its subject is sent" in text_of(server.messages[-2])
    assert server.messages[-1]["Subject"] == "next"


def test_a_sender_killed_before_the_servers_reply_resends_under_the_same_id(store, server, tmp_path):
    queue(store, server, "first", "second")
    server.on_message = lambda _: sender.kill()
    sender = start_sender(tmp_path, server)
    assert sender.wait(30) != 0
    server.on_message = lambda _: None
    assert deliver(store, server.settings) == []
    assert subjects(server.messages) == ["first", "first", "second"]
    assert server.messages[0]["Message-ID"] == server.messages[1]["Message-ID"] != server.messages[2]["Message-ID"]


def test_two_processes_never_both_send(store, server, tmp_path):
    names = [f"message {number}" for number in range(5)]
    queue(store, server, *names)
    server.on_message = lambda _: time.sleep(0.05)
    other = start_sender(tmp_path, server)
    while not server.messages and other.poll() is None:
        time.sleep(0.005)
    assert deliver(store, server.settings) == []
    assert other.wait(30) == 0
    assert subjects(server.messages) == names


def test_a_sent_message_leaves_no_text_in_the_store(store, server):
    queue(store, server, "first")
    [item] = outbox.waiting(store)
    deliver(store, server.settings)
    assert outbox.message(store, item) == b""


@pytest.mark.parametrize(
    "subject", ["a\r\nBcc: x@example.org", "=?utf-8?q?a=0D=0ABcc:_x@example.org?=", "é\u2028Bcc: x"]
)
def test_a_subject_cannot_add_a_header(store, server, subject):
    queue(store, server, subject)
    assert deliver(store, server.settings) == []
    [(recipients, message)] = server.received
    assert (recipients, message["Bcc"]) == ([EXPERT], None)
    assert "Bcc:" in message["Subject"]
    assert message["Subject"].isprintable()


def test_names_and_addresses_beyond_ascii(store, server):
    email = server.settings.model_copy(update={"sender": "Desk, Zürich <desk@example.org>"})
    queue_message(store, email, ["a@bücher.example", "zoë@example.org"], "Grüße", "Text")
    assert deliver(store, email) == []
    assert [recipients for recipients, _ in server.received] == [["a@xn--bcher-kva.example"], ["zoë@example.org"]]
    assert server.messages[0]["From"].addresses[0].display_name == "Desk, Zürich"


def test_a_bad_address_queues_nothing(store, server):
    with pytest.raises(InputError, match="not an email address"):
        queue(store, server, "first", to=(EXPERT, "nobody"))
    assert outbox.waiting(store) == []


def test_the_operator_is_told_directly_and_without_secrets(server, monkeypatch):
    monkeypatch.setenv("X_BEARER_TOKEN", "very-secret")
    assert alert_operator(server.settings, "The sweep failed.\nBad token very-secret") == []
    [message] = server.to("desk@example.org")
    assert message["Subject"] == "claimwatch: The sweep failed."
    assert "very-secret" not in text_of(message)
    server.stop()
    assert "could not be told" in alert_operator(server.settings, "Again")[0]
