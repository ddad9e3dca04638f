"""Mastodon's routes under `statuses`."""
