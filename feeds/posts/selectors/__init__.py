"""Reads of posts. Start at `reading`, which has the stages that every list goes through."""
