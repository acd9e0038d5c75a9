"""Mail, through a real SMTP server on this machine that demands STARTTLS and a password."""

import re
import socket
import ssl
from email import message_from_bytes, policy

import environ
import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.test import Client

from tests.cast import client_of

LOGIN = b"eval@example.org", b"p@ss/word"
QUOTED = "eval%40example.org:p%40ss%2Fword"


class Postbox:
    def __init__(self):
        self.mails, self.full, self.login = [], False, LOGIN

    def admits(self, server, session, envelope, mechanism, login):
        return AuthResult(success=login == self.login, handled=False)

    async def handle_DATA(self, server, session, envelope):
        if self.full:
            return "452 No room"
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def postbox(settings, monkeypatch, tmp_path):
    authority, postbox = trustme.CA(), Postbox()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(
        postbox,
        "127.0.0.1",
        port,
        ready_timeout=30,
        tls_context=tls,
        require_starttls=True,
        auth_required=True,
        authenticator=postbox.admits,
    )
    server.start()
    address = f"smtp+tls://{QUOTED}@127.0.0.1:{port}"
    for name, value in environ.Env.email_url_config(address).items():
        setattr(settings, name, value)
    settings.SENDS_MAIL = True
    yield postbox
    server.stop()


def link_in(mail):
    return re.search(r"http://testserver(\S+)", mail.get_content())[1]


def test_an_invitation_arrives_with_a_link_that_works(postbox, campaign, organizer):
    campaign.name = "Łódź evaluation"
    campaign.save()
    form = {"role": "assessor", "addresses": "new@example.org", "links": 1, "days": 1}
    page = client_of(organizer).post("/c/bridge/invitations/", form, follow=True)
    [mail] = postbox.mails
    assert "Mailed" in page.text and mail["To"] == "new@example.org"
    assert "Łódź" in mail["Subject"]
    assert Client().get(link_in(mail)).status_code == 200


@pytest.mark.parametrize("fault", ["full", "password", "certificate"])
def test_after_a_failed_reset_mail_the_next_try_is_sent(postbox, assessor, fault):
    with pytest.MonkeyPatch.context() as patch:
        if fault == "full":
            patch.setattr(postbox, "full", True)
        elif fault == "password":
            patch.setattr(postbox, "login", (LOGIN[0], b"another"))
        else:
            patch.delenv("SSL_CERT_FILE")
        Client().post("/reset/", {"email": assessor.email})
    assert not postbox.mails
    for _ in range(2):
        Client().post("/reset/", {"email": assessor.email})
    [mail] = postbox.mails
    assert Client().get(link_in(mail)).status_code == 200
