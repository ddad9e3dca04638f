"""A push service on loopback. Its devices decrypt by the RFCs, not by the site's library."""

import json
import os
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_network
from threading import Thread

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_decode as from_text
from django.utils.http import urlsafe_base64_encode as to_text

from socialgraph.embedded.processes import LOOPBACK

CURVE = ec.SECP256R1()
EVERY_ALERT = dict.fromkeys(
    ["mention", "status", "reblog", "follow", "follow_request", "favourite"], True
)


def _derive(secret, salt, info, size):
    return HKDF(SHA256(), size, salt, info).derive(secret)


def _public(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point)


class Device:
    def __init__(self, endpoint):
        self.endpoint, self.status, self.requests = endpoint, 201, []
        self.key, self.auth = ec.generate_private_key(CURVE), os.urandom(16)
        self.point = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )

    @property
    def subscription(self):
        keys = {"p256dh": to_text(self.point), "auth": to_text(self.auth)}
        return {"endpoint": self.endpoint, "keys": keys}

    def subscribe(self, api, standard=True, alerts=EVERY_ALERT, **data):
        subscription = self.subscription | {"standard": standard}
        return api.post(
            "push/subscription", subscription=subscription, data={"alerts": alerts, **data}
        )

    def pushes(self):
        return [json.loads(self._decrypt(*each)) for each in self.requests]

    def signer(self):
        """The key that signed the last request, and what it claimed."""
        headers, _ = self.requests[-1]
        token = re.search(r"(?:vapid t=|WebPush )([^,]+)", headers["Authorization"])[1]
        named = f"{headers['Authorization']};{headers['Crypto-Key']}"
        key = re.search(r"(?:,k|p256ecdsa)=([\w-]+)", named)[1]
        audience = self.endpoint.rpartition("/")[0]
        return key, jwt.decode(token, _public(from_text(key)), ["ES256"], audience=audience)

    def _decrypt(self, headers, body):
        assert len(body) <= 4_096
        encoding = headers["Content-Encoding"]
        if is_standard := encoding == "aes128gcm":
            salt, sender, body = body[:16], body[21:86], body[86:]
            info, context = b"WebPush: info\0" + self.point + sender, b""
        else:
            salt = from_text(headers["Encryption"].removeprefix("salt="))
            sender = from_text(re.search(r"dh=([\w-]+)", headers["Crypto-Key"])[1])
            info = b"Content-Encoding: auth\0"
            context = b"P-256\0\0\x41" + self.point + b"\0\x41" + sender
        secret = _derive(self.key.exchange(ec.ECDH(), _public(sender)), self.auth, info, 32)
        key = _derive(secret, salt, f"Content-Encoding: {encoding}\0".encode() + context, 16)
        nonce = _derive(secret, salt, b"Content-Encoding: nonce\0" + context, 12)
        padded = AESGCM(key).decrypt(nonce, body, None)
        return padded[:-1] if is_standard else padded[2:]


@contextmanager
def push_service():
    """Yields what makes a device."""
    devices = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            device = devices[int(self.path[1:])]
            body = self.rfile.read(int(self.headers["Content-Length"]))
            device.requests.append((self.headers, body))
            self.send_response(device.status)
            self.send_header("Location", self.path)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    def new_device():
        devices.append(Device(f"http://{LOOPBACK}:{server.server_port}/{len(devices)}"))
        return devices[-1]

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield new_device
        finally:
            server.shutdown()


@pytest.fixture
def new_device(settings):
    settings.SOCIALGRAPH_OPEN_NETWORKS = [ip_network(LOOPBACK)]
    with push_service() as make:
        yield make
