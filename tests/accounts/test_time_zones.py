import zoneinfo

import pytest

from accounts.models import User
from tests.support.people import Api, signed_in


def page_in(zone, user, post):
    User.objects.filter(pk=user.pk).update(time_zone=zone)
    answer = signed_in(user).get(f"/@{user.username}/{post}")
    assert answer.status_code == 200
    return answer.text.partition("<time")[2].partition("</time>")[0]


@pytest.mark.parametrize("zone", ["Mars/Olympus_Mons", "Europe", "../x", ""])
def test_an_unknown_zone_reads_as_utc(alice, zone):
    post = Api(alice).publish()

    assert page_in(zone, alice, post) == page_in("UTC", alice, post)


def test_zones_work_on_a_system_that_has_none(alice):
    post = Api(alice).publish()
    zoneinfo.reset_tzpath([])
    zoneinfo.ZoneInfo.clear_cache()
    try:
        assert page_in("Asia/Kathmandu", alice, post) != page_in("UTC", alice, post)
    finally:
        zoneinfo.reset_tzpath()
