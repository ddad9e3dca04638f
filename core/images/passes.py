"""A pass in an image's address stands in for a session, since an app fetches it with no token.

Its holder is an account's id or, for a service key that acts for nobody, the key's id negated.
"""

from django.core import signing


def with_pass(address: str, holder_id: int | None) -> str:
    """The address with a pass for this holder, if there is one."""
    if holder_id is None:
        return address
    return f"{address}?pass={_signer(address).sign(str(holder_id))}"


def pass_holder_id(address: str, given: str) -> int | None:
    """Whom this pass for this image was given to."""
    try:
        return int(_signer(address).unsign(given))
    except signing.BadSignature:
        return None


def _signer(address: str) -> signing.Signer:
    """The salt is in the passes that apps and exports have kept."""
    return signing.Signer(salt=f"feeds.media:{address.rpartition('/')[2]}", sep=".")
