"""Which addresses the site may call when a user names them."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings

_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Not every Python knows these for what they are. The last is Azure's own service for its machines.
_SPECIAL = [
    ip_network(each)
    for each in [
        *("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20"),
        "168.63.129.16/32",
    ]
]


def may_call(address: str) -> bool:
    """It is public, or in a network that the operator has opened."""
    parsed = ip_address(address)
    return is_public(parsed) or any(parsed in each for each in settings.SOCIALGRAPH_OPEN_NETWORKS)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:  # How a machine with only IPv6 reaches the rest.
        return is_public(IPv4Address(address.packed[-4:]))
    if address.is_multicast or (address.version == 6 and address not in _UNICAST):
        return False
    return address.is_global and not any(address in each for each in _SPECIAL)
