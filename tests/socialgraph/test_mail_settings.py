import runpy
import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.mail import send_mail

import socialgraph.settings.mail
from socialgraph.embedded.processes import LOOPBACK
from tests.support.mailbox import mail_server

pytestmark = [
    pytest.mark.standalone,
    # aiosmtpd does not count TLS from the first byte as TLS.
    pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data"),
]


@pytest.fixture
def use_url(settings, monkeypatch):
    def use(url):
        monkeypatch.setenv("EMAIL_URL", url)
        for name, value in runpy.run_path(socialgraph.settings.mail.__file__).items():
            if name.startswith("EMAIL_"):
                setattr(settings, name, value)

    return use


@pytest.fixture
def certificate(tmp_path):
    """A file with a self-signed certificate for loopback, and its key."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=mail"), timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(LOOPBACK))]), False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (path := tmp_path / "mail.pem").write_bytes(secret + signed.public_bytes(pem))
    return path


@pytest.mark.faults
@pytest.mark.parametrize(
    ("scheme", "option"), [("smtps", "ssl_context"), ("smtp+tls", "tls_context")]
)
def test_mail_goes_over_tls_only_to_a_trusted_server(
    use_url, certificate, monkeypatch, settings, scheme, option
):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate)
    with mail_server(**{option: context}) as (box, port):
        use_url(f"{scheme}://{LOOPBACK}:{port}")
        with pytest.raises(ssl.SSLCertVerificationError):
            send_mail("Untrusted", "Hello", None, ["ann@example.com"])

        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        send_mail("Trusted", "Hello", None, ["ann@example.com"])

    assert [message["Subject"] for message in box.messages] == ["Trusted"]


@pytest.mark.parametrize(
    ("written", "meant"),
    [(each, each) for each in ("a/b", "12#b", "a?b@c:[d]+ 5%")] + [("a%2Fb%25", "a/b%")],
)
def test_a_password_may_hold_any_punctuation(use_url, written, meant):
    logins = []

    def note(server, session, envelope, mechanism, given):
        logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=True)

    with mail_server(authenticator=note, auth_require_tls=False) as (box, port):
        use_url(f"smtp://me@example.com:{written}@{LOOPBACK}:{port}")
        send_mail("Hello", "Hello", None, ["ann@example.com"])

    assert (logins, len(box.messages)) == ([("me@example.com", meant)], 1)
