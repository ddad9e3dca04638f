"""The key by which push services know this site (RFC 8292).

It is derived from `SECRET_KEY`, and so is the same on every machine, and after a restore.
"""

from functools import cache

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

CURVE = ec.SECP256R1()


@cache
def private_key() -> ec.EllipticCurvePrivateKey:
    number = int.from_bytes(salted_hmac("core.vapid", "", algorithm="sha512").digest())
    return ec.derive_private_key(number % (CURVE.group_order - 1) + 1, CURVE)


def public_key() -> str:
    return point_of(private_key())


def point_of(key: ec.EllipticCurvePrivateKey) -> str:
    """Its public half, as Web Push spells a key."""
    point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)
