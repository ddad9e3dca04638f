"""Fetches, starts and stops the servers that a site needs. Imports no Django."""


class StartError(Exception):
    """Something could not be started. The message says why, and what to do."""
