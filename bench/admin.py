"""How long each of the admin's lists takes to open, over HTTP."""

from functools import partial
from pathlib import Path

from django.contrib import admin
from django.core.management import call_command
from django.test import Client as Browser
from django.urls import reverse

from accounts.models import User
from bench.support import site
from bench.support.client import Client
from bench.support.timing import median_ms

POSTS = 300_000
LONGEST_MS = 500
SEARCHES = ["/admin/accounts/user/?q=u24*", "/admin/follows/follow/?q=u2494"]


def run(scale: float, file: Path) -> bool:
    call_command("import_edges", file, verbosity=0)
    call_command("seed", posts=round(POSTS * scale))
    (browser := Browser()).force_login(User.objects.create_superuser("root"))
    cookie = f"sessionid={browser.cookies['sessionid'].value}"
    names = [f"{model._meta.app_label}_{model._meta.model_name}" for model in admin.site._registry]
    paths = ["/admin/", *(reverse(f"admin:{name}_changelist") for name in names), *SEARCHES]

    with site.web_server() as port:
        client = Client(port)

        def open_list(path: str) -> None:
            answer = client.call("GET", path, cookie=cookie)
            # The site's profile is one row, to which its list leads.
            assert answer.status == (302 if "siteprofile" in path else 200), path

        taken = median_ms({path: partial(open_list, path) for path in paths}, rounds=10)
    for path in sorted(paths, key=taken.__getitem__):
        print(f"{taken[path]:6.0f} ms  {path}")
    return max(taken.values()) < LONGEST_MS
