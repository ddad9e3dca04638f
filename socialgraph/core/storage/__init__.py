"""Images' files. `backends` keeps them, and `files` keeps them in step with their rows."""

from socialgraph.core.storage.backends import Unavailable
from socialgraph.core.storage.files import DELETE_FILES, delete_unused, saving

__all__ = ["DELETE_FILES", "Unavailable", "delete_unused", "saving"]
