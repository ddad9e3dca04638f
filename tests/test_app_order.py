import subprocess
import sys

from tests.support.servers import environment

FOLLOW = """
import sys
import django
from django.conf import settings
if sys.argv[1] == "reversed":
    settings.INSTALLED_APPS.reverse()
django.setup()

from django.db import connection
from follows.relations.services import follow
def show(execute, statement, *arguments):
    print(*statement.split()[:3])
    return execute(statement, *arguments)
with connection.execute_wrapper(show):
    follow(follower_id=int(sys.argv[2]), followee_id=int(sys.argv[3]))
"""


def test_a_follow_runs_the_same_statements_in_any_order_of_the_apps(alice, bob, carol):
    def statements(order, followee):
        command = [sys.executable, "-c", FOLLOW, order, str(alice.id), str(followee.id)]
        return subprocess.check_output(command, env=environment(), text=True)

    as_set = statements("as set", bob)

    assert "notification" in as_set
    assert statements("reversed", carol) == as_set
