import os
import shutil
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.core.management import call_command

CATALOGUE = Path("socialgraph/locale/zh_Hans/LC_MESSAGES/django.po")
ROOT = settings.PACKAGE_DIR.parent


@pytest.mark.skipif(not (shutil.which("xgettext") or os.environ.get("CI")), reason="needs gettext")
def test_every_marked_text_is_translated_and_compiled(tmp_path, monkeypatch, settings):
    for folder in ("socialgraph", "core", "accounts", "follows", "feeds", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "socialgraph/locale"]

    call_command("makemessages", locale=["zh_Hans"], no_obsolete=True, verbosity=0)

    entries = polib.pofile(str(CATALOGUE))
    compiled = polib.mofile(str(ROOT / CATALOGUE.with_suffix(".mo")))
    assert [entry.msgid for entry in entries if not entry.translated()] == []
    assert texts(entries) == texts(compiled)


def texts(entries):
    return {(each.msgctxt, each.msgid): each.msgstr or each.msgstr_plural[0] for each in entries}
