from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.text.tokens import MAX_TAG_LENGTH, is_tag, tag_name
from core.web.actions import Parts, action
from core.web.pages import member_page, page_cursor, public_page, signed_in_id
from feeds.models import FilterContext
from feeds.tags import selectors, services
from feeds.timelines.selectors import tag_feed

LIST_PAGE = 100


@public_page
def feed(request: HttpRequest, name: str) -> HttpResponse:
    page = tag_feed(request.user.pk, name, page_cursor(request))
    name = name[:MAX_TAG_LENGTH]
    tags = selectors.load_tags(request.user.pk, [tag_name(name)] if is_tag(name) else [])
    context = {"title": f"#{name}", "page": page, "tag": next(iter(tags), None), "hint": ""}
    context |= {"filters": FilterContext.PUBLIC, "stream": {"stream": "hashtag", "tag": name}}
    return render(request, "feeds/tags/feed.html", context)


@member_page
def followed(request: HttpRequest) -> HttpResponse:
    page = selectors.followed_tags(signed_in_id(request), page_cursor(request, limit=LIST_PAGE))
    return render(request, "feeds/tags/followed.html", {"page": page})


@action
def set_followed(request: HttpRequest, user_id: int, name: str, is_followed: bool) -> Parts:
    change = services.follow_tag if is_followed else services.unfollow_tag
    change(account_id=user_id, name=name)
    [tag] = selectors.load_tags(user_id, [selectors.checked_name(name)])
    return Parts("feeds/tags/parts.html", {"tag": tag})
