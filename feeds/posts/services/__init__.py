"""Writes of posts. `feeds/receivers.py` has what each goes on to cause."""
