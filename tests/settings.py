import os

from django.core.exceptions import ImproperlyConfigured

if "SOCIALGRAPH_TEST_SERVICES" not in os.environ:
    raise ImproperlyConfigured("Run bin/test: the tests flush the services that they are given.")

from socialgraph.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
