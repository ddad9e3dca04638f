"""Calls socialgraph, and keeps an account there for each user and a topic for each project."""

import os
from functools import partial
from typing import Any

import requests
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Model
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver

from tracker.models import Project

URL = os.environ.get("SOCIALGRAPH_URL", "http://127.0.0.1:8000").rstrip("/")
KEY = os.environ["SOCIALGRAPH_KEY"]  # The secret that issue_key prints.


def external_id(row: Model) -> str:
    """Such as `user:7`. It is all that socialgraph needs, so none of its own ids is kept here."""
    return f"{row._meta.model_name}:{row.pk}"


def call(method: str, path: str, acting_as: User | None = None, **body: Any) -> Any:
    headers = {"Authorization": f"Bearer {KEY}"}
    if acting_as:
        headers["X-Act-As"] = external_id(acting_as)
    url = f"{URL}/api/v1/{path}"
    response = requests.request(method, url, headers=headers, json=body, timeout=10)
    if not response.ok:
        raise requests.HTTPError(f"{method} {path}: {response.text}", response=response)
    return response.json()


def _after_commit(method: str, row: Model, **fields: Any) -> None:
    """The call is safe to repeat, so a real product would leave it to a job that retries."""
    transaction.on_commit(partial(call, method, f"service/accounts/{external_id(row)}", **fields))


@receiver(post_save, sender=User)
def put_person(instance: User, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    if update_fields != frozenset(["last_login"]):  # Signing in changes nothing there.
        name = instance.username[:50]
        _after_commit("PUT", instance, display_name=name, suspended=not instance.is_active)


@receiver(post_save, sender=Project)
def put_topic(instance: Project, **kwargs: Any) -> None:
    _after_commit("PUT", instance, kind="topic", display_name=instance.name)


@receiver(post_delete, sender=User)
@receiver(post_delete, sender=Project)
def delete_account(instance: Model, **kwargs: Any) -> None:
    _after_commit("DELETE", instance)
