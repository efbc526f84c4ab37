"""A real SMTP server on loopback.

with MailServer() as server:
    ...  # send with server.settings, or write server.config under `email:`
    [message] = server.to("expert@example.org")
"""

import ipaddress
import socket
import ssl
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from claimwatch.settings.schema import EmailSettings


class MailServer:
    """Keeps what it accepts in `received`. `refuse` maps an address to the reply that it gets instead.

    With TLS, `certificate` is a file from `write_certificate`; a client trusts it through SSL_CERT_FILE.
    It can be stopped and started again on the same port.
    """

    def __init__(self, security="none", certificate=None, login=None):
        self.security, self.certificate, self.login = security, certificate, login
        self.received = []
        self.refuse = {}
        self.on_message = lambda message: None
        """Called once a message is kept. It may return a reply to give in place of 250."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._controller = None

    @property
    def config(self):
        config = {"host": "127.0.0.1", "port": self.port, "security": self.security, "from": "desk@example.org"}
        return config | ({"username": self.login[0]} if self.login else {})

    @property
    def settings(self):
        return EmailSettings.model_validate(self.config)

    @property
    def messages(self):
        return [message for _, message in self.received]

    def to(self, address):
        return [message for recipients, message in self.received if address in recipients]

    def start(self):
        options = {}
        if self.security != "none":
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self.certificate)
            starttls = {"tls_context": context, "require_starttls": True}
            options = starttls if self.security == "starttls" else {"ssl_context": context}
        if self.login:
            options |= {"authenticator": self._authenticate, "auth_require_tls": self.security == "starttls"}
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="mail.test", **options)
        self._controller.start()
        return self

    def stop(self):
        if self._controller:
            self._controller.stop()
            self._controller = None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def _authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=(given.login.decode(), given.password.decode()) == self.login, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if address in self.refuse:
            return self.refuse[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.received.append((list(envelope.rcpt_tos), message))
        return self.on_message(message) or "250 Accepted"


def text_of(message):
    return message.get_body(("plain",)).get_content()


def html_of(message):
    return message.get_body(("html",)).get_content()


def write_certificate(path, address="127.0.0.1"):
    """A self-signed certificate and its key, in one file."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "mail.test")])
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(certificate.public_bytes(pem) + private)
    return path
