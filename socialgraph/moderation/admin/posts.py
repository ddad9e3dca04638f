from django.contrib import admin
from django.http import HttpRequest

from core.web.pages import signed_in_id
from feeds.admin import PostAdmin
from feeds.models import Post
from socialgraph.moderation import services

admin.site.unregister(Post)


@admin.register(Post)
class ModeratedPostAdmin(PostAdmin):
    def delete_model(self, request: HttpRequest, obj: Post) -> None:
        """Deleting another's post is a removal like any other, of which its author is told."""
        if obj.author_id == request.user.pk:
            super().delete_model(request, obj)
        else:
            services.remove(moderator_id=signed_in_id(request), post_ids=[obj.pk])
