from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.web.pages import signed_in_id
from feeds.admin import PostAdmin
from feeds.models import Post
from socialgraph.moderation import services

admin.site.unregister(Post)


@admin.register(Post)
class ModeratedPostAdmin(PostAdmin):
    def delete_model(self, request: HttpRequest, obj: Post) -> None:
        self.delete_queryset(request, Post.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Post]) -> None:
        """Deleting another's post is a removal like any other, of which its author is told."""
        me, grounds = signed_in_id(request), services.Grounds(reason=_("An admin deleted it."))
        if others := list(queryset.exclude(author_id=me).values_list("pk", flat=True)):
            services.remove(moderator_id=me, post_ids=others, grounds=grounds)
        queryset.filter(author_id=me).delete()
