"""Streams. A write leaves news, and each web process's hub judges it for its own listeners."""
