import os
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from socialgraph.embedded.home import Home

if "TEST_HOMES" not in os.environ:
    raise ImproperlyConfigured("Run bin/test: the tests flush the services that they are given.")

# Each of pytest's processes has a cache and a broker of its own. A server that a test starts
# inherits them, or is given others.
_home = Home(Path(os.environ["TEST_HOMES"], os.environ.get("PYTEST_XDIST_WORKER", "gw0")))
if os.environ.get("SOCIALGRAPH_HOME") != str(_home.path):
    if not (_urls := _home.read_env()):
        raise ImproperlyConfigured(
            "bin/test has services for a process a core and one more, up to 4."
        )
    os.environ |= _urls | {"SOCIALGRAPH_HOME": str(_home.path)}

os.environ.setdefault("EMAIL_URL", "memorymail://")

from socialgraph.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher", PASSWORD_HASHERS[-1]]  # noqa: F405
