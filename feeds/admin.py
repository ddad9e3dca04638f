from typing import Any

from django.contrib import admin
from django.forms import ModelForm, Textarea
from django.http import HttpRequest

from accounts.admin_base import AccountRowsAdmin
from feeds.models import Post


@admin.register(Post)
class PostAdmin(AccountRowsAdmin[Post]):
    list_display = ["id", "author", "text", "created_at"]
    raw_id_fields = ["author"]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> type[ModelForm[Post]]:
        return super().get_form(request, *args, widgets={"text": Textarea}, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Post | None = None) -> list[str]:
        return ["author", "created_at", "awaits_push"] if obj else []
