from core.images.large_files import LargeFiles

ARCHIVE_FILES = LargeFiles("archives")
