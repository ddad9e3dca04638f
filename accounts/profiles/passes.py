from django.http import HttpRequest

from accounts.models import ServiceKey
from accounts.profiles.selectors import accounts_by_id
from core.api.tokens import ANY_MEMBER
from core.images.passes import pass_holder_id


def pass_viewer_id(request: HttpRequest) -> int | None:
    """As whom the pass in an image's address looks, while its account or its key is in use."""
    holder_id = pass_holder_id(request.path, request.GET.get("pass", ""))
    if holder_id is None:
        return None
    if holder_id < 0:
        return ANY_MEMBER if ServiceKey.objects.filter(pk=-holder_id, is_active=True) else None
    return holder_id if accounts_by_id([holder_id]) else None
