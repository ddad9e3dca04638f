from core.parameters import Parameters, Text

# Long enough for the address of a post.
MAX_LENGTH = 500


class Query(Parameters):
    q = Text(MAX_LENGTH, required=True, allow_blank=True)
