"""Reports, what moderators decide, and the log of that."""
