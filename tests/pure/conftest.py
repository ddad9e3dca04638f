"""The tests in this folder start no server, and fail if they reach for one."""

import socket

import psycopg
import pytest


@pytest.fixture(autouse=True)
def _stores(monkeypatch):
    """Refuses every connection, in place of the fixture that starts and empties the stores."""

    def refuse(*arguments, **options):
        # This is no `Exception`, so the product cannot take it for an outage and carry on.
        pytest.fail("A pure test reached for a server. Move it out of tests/pure.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket.socket, "sendall", refuse)  # An earlier test may have connected.
    monkeypatch.setattr(psycopg, "connect", refuse)
