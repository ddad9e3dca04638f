import pytest

from accounts.models import User
from core.redis import client


def test_the_database_is_out_of_reach():
    with pytest.raises(RuntimeError, match="Database access not allowed"):
        User.objects.count()


def test_the_cache_is_out_of_reach():
    with pytest.raises(pytest.fail.Exception, match="reached for a server"):
        client.lookups()
