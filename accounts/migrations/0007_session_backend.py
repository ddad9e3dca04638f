"""A session names its authentication backend, and is signed out if that is not in the settings."""

from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.utils import timezone

from core.batches import batched


def rename_backend(apps: Any, schema_editor: Any) -> None:
    rows, store = apps.get_model("sessions", "Session").objects, SessionStore()
    for sessions in batched(rows.filter(expire_date__gt=timezone.now()).iterator(), 1_000):
        for session in sessions:
            if BACKEND_SESSION_KEY in (data := store.decode(session.session_data)):
                data[BACKEND_SESSION_KEY] = "accounts.auth.sessions.Backend"
                session.session_data = store.encode(data)
        rows.bulk_update(sessions, ["session_data"])


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_profile_fields"), ("sessions", "0001_initial")]
    operations = [migrations.RunPython(rename_backend)]
