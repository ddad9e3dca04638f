"""Gives a test client's response the `context` of a Jinja template, as Django does for its own."""

from django.template.backends.jinja2 import Template
from django.test.signals import template_rendered

_render = Template.render


def _announced(self, context=None, request=None):
    template_rendered.send(sender=self, template=self.template, context=dict(context or {}))
    return _render(self, context, request)


def pytest_configure():
    Template.render = _announced
