import os
from urllib.parse import urlsplit
from uuid import uuid4

import pytest

from core.db import sql


@pytest.fixture
def empty_database():
    """The URL of a new database on the tests' server."""
    name = f"empty_{uuid4().hex}"
    sql.execute(f"CREATE DATABASE {name}")
    yield urlsplit(os.environ["DATABASE_URL"])._replace(path=name).geturl()
    sql.execute(f"DROP DATABASE {name} WITH (FORCE)")
