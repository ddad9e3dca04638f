"""The routes of Mastodon's API that belong to no one feature."""
