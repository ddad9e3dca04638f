from ipaddress import ip_address, ip_network

import pytest

from core.web.guard import is_public, may_call

pytestmark = pytest.mark.standalone

CLOSED = {
    "this host": "0.0.0.0 0.1.2.3 :: 127.0.0.1 127.255.255.254 ::1",
    "private": "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd00:ec2::254 fec0::1",
    "link-local": "169.254.169.254 169.254.0.1 fe80::1 fe80::1%eth0",
    "a carrier's or a cloud's own": "100.64.0.1 100.100.100.200 168.63.129.16 192.0.0.192",
    "for tests and examples": "192.0.2.1 198.51.100.1 203.0.113.1 198.18.0.1 2001:db8::1 3fff::1",
    "to many": "224.0.0.1 239.255.255.250 255.255.255.255 ff02::1 ff0e::1",
    "reserved": "240.0.0.1 100::1 4000::1",
    "IPv4 inside IPv6": """
        ::ffff:127.0.0.1 ::ffff:8.8.8.8 ::127.0.0.1 64:ff9b::10.0.0.1 64:ff9b::169.254.169.254
        64:ff9b:1::808:808 2002:7f00:1::1 2001:0:4136:e378:8000:63bf:80ff:fffe 192.88.99.1
    """,
}
PUBLIC = "1.1.1.1 9.255.255.255 11.0.0.0 172.32.0.1 100.128.0.1 2606:4700::1111 64:ff9b::8.8.8.8"


@pytest.mark.parametrize("kind", CLOSED)
def test_no_address_of_a_special_class_is_public(kind):
    assert [each for each in CLOSED[kind].split() if is_public(ip_address(each))] == []


def test_the_rest_are():
    assert all(map(may_call, PUBLIC.split()))


def test_an_operator_opens_one_network_and_no_other(settings):
    settings.SOCIALGRAPH_OPEN_NETWORKS = [ip_network("10.1.0.0/16")]

    assert [may_call(each) for each in ("10.1.2.3", "10.2.0.1", "::1")] == [True, False, False]
