from rest_framework import serializers

from core.parameters import Parameters
from core.text.lengths import MaxCharacters

# Long enough for the address of a post.
MAX_LENGTH = 500


class Query(Parameters):
    q = serializers.CharField(validators=[MaxCharacters(MAX_LENGTH)], allow_blank=True)
