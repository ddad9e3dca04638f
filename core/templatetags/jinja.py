"""Lets the admin's and allauth's templates, which are Django's, use the site's own."""

from typing import Any

from django import template
from django.template.context import Context
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def jinja(context: Context, name: str, **values: Any) -> SafeString:
    return SafeString(render_to_string(name, values, context.get("request"), using="jinja2"))


@register.simple_block_tag
def capture(content: SafeString) -> SafeString:
    """`{% capture as name %}` keeps what it holds, to be passed on."""
    return content
