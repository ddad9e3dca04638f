"""The lock between a backup and the deletion of files. It needs no Django, as backups have none."""

# PostgreSQL's advisory lock that a backup holds. Meanwhile, the site deletes no image's file.
BACKUP_LOCK = int.from_bytes(b"backup")
