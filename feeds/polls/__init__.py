"""Voting, and the end of a poll. The poll itself is written and read with its post."""
