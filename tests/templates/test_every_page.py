"""What must hold on each page of the site, with the worst text in every field."""

import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.contrib import admin as django_admin
from django.test import Client
from django.urls import resolve, reverse

from tests.support.costs import at_sizes, measured
from tests.support.routes import routes
from tests.templates.scene import MARKUP, MEMBER_PAGES, VISITOR_PAGES, set_the_scene, sign_in

SMALL_PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
# Fragments for scripts, files, and addresses that only lead on.
NO_PAGES = ("api/", "^", "admin/", "accounts/", "oauth/", ".well-known/", "nodeinfo/", "invite/")
NO_PAGES += (
    "search/mentions",
    "messages/find",
    "live",
    "push.js",
    "seen",
    "jump",
    "compose/images",
    "favicon.ico",
    "robots.txt",
    "manifest.json",
    "healthz",
    "readyz",
    "metrics",
    "settings/export/",
)

SERIOUS_FAULTS = """async (only) => {
    const options = {resultTypes: ["violations"], preload: false, ...(only && {runOnly: only})};
    const {violations} = await axe.run(options);
    return violations.filter((each) => ["serious", "critical"].includes(each.impact))
        .map((each) => `${each.id}: ${each.nodes[0].target}`);
}"""
# Links inside a sentence are exempt, as in WCAG. A tick's target is its label.
SMALL_TARGETS = """() => [...document.querySelectorAll(
    "button, .button, .chip, summary, select, textarea, input, nav a, .name, .when, .reaction"
)].filter((each) => each.checkVisibility()).filter((each) => {
    const target = each.matches("[type=checkbox], [type=radio]") && each.labels[0] || each;
    const {width, height} = target.getBoundingClientRect();
    return Math.min(width, height) < 43.9;
}).map((each) => each.outerHTML.slice(0, 80))"""

MOST_QUERIES = 16
REFUSED = {"/nowhere": 404, "/public?max_id=x": 400, "/search?q=has:{markup}": 400}


def test_no_page_is_missing_from_the_tables():
    scene, client = set_the_scene(), Client()
    listed = {
        resolve(scene.address(p).partition("?")[0]).route
        for p in {*MEMBER_PAGES, *VISITOR_PAGES} - {"/nowhere"}
    }

    unlisted = [
        route
        for route, _ in routes()
        if not (route in listed or route.startswith(NO_PAGES) or route.endswith(".csv"))
    ]

    # The rest are buttons, which take only a POST.
    assert [
        r for r in unlisted if client.get(re.sub("<.*?>", "1", f"/{r}")).status_code != 405
    ] == []


def test_each_page_takes_the_same_few_queries_at_two_sizes_and_keeps_text_as_text():
    def scenario(size):
        scene, taken = set_the_scene(size), {}
        for client, pages in ((sign_in(scene.me), MEMBER_PAGES), (Client(), VISITOR_PAGES)):
            for path in pages:
                client.get(scene.address(path))
                with measured() as cost:
                    response = client.get(scene.address(path))
                taken[path, pages is MEMBER_PAGES] = len(cost.queries)
                assert response.status_code == REFUSED.get(path, 200), path
                assert MARKUP[2:] not in response.text, path
                assert "&lt;/" not in response.text, path  # Markup of our own, shown as text.
                assert response.headers["Content-Security-Policy"].startswith("default-src 'self';")
        return taken

    few, many = at_sizes(scenario, 3, 5)
    assert few == many
    assert {page: count for page, count in many.items() if count > MOST_QUERIES} == {}


def test_the_admin_keeps_text_as_text():
    client, seen = sign_in(set_the_scene().me), 0
    for model in django_admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        rows = model._default_manager.order_by("pk")[:2]
        for url in [
            reverse(f"{name}_changelist"),
            *(reverse(f"{name}_change", args=[row.pk]) for row in rows),
        ]:
            page = client.get(url, follow=True).text
            assert MARKUP[2:] not in page, url
            seen += "&lt;img id=x&gt;" in page
    assert seen > 20


@pytest.mark.long(90)
@pytest.mark.parametrize("part", range(2))
def test_each_page_is_accessible_and_fits_a_small_phone(visit, part):
    scene, faults = set_the_scene(), {}
    member, visitor = visit(**SMALL_PHONE), visit(**SMALL_PHONE)
    session = sign_in(scene.me).cookies["sessionid"].value
    member.context.add_cookies(
        [{"name": "sessionid", "value": session, "domain": "127.0.0.1", "path": "/"}]
    )
    for page in (member, visitor):
        page.add_init_script(AXE_SCRIPT)
    visits = [
        *((member, path) for path in MEMBER_PAGES),
        *((visitor, path) for path in VISITOR_PAGES),
    ]

    for page, path in visits[part::2]:
        page.emulate_media(color_scheme="light")
        page.goto(scene.address(path))
        found = page.evaluate(SERIOUS_FAULTS, None)
        page.emulate_media(color_scheme="dark")
        found += page.evaluate(SERIOUS_FAULTS, ["color-contrast", "link-in-text-block"])
        if (width := page.evaluate("document.documentElement.scrollWidth")) > 360:
            found.append(f"{width} px wide")
        if not path.startswith("/admin/"):
            found += page.evaluate(SMALL_TARGETS)
        if found:
            faults[path] = found

    assert faults == {}, "\n".join(f"{path}: {found}" for path, found in faults.items())
