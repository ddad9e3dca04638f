from core.api.entities import Json

# Where the images and clips are, in an archive.
FOLDER = "images/"


def fields_of(row: object, names: str) -> Json:
    return {name: getattr(row, name) for name in names.split()}
