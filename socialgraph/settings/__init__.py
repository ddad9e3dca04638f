"""The settings, by subject. docs/running.md lists those that an operator can set."""

import django_stubs_ext

from socialgraph.settings.accounts import *
from socialgraph.settings.api import *
from socialgraph.settings.database import *
from socialgraph.settings.environment import *
from socialgraph.settings.mail import *
from socialgraph.settings.product import *
from socialgraph.settings.schedule import *
from socialgraph.settings.services import *
from socialgraph.settings.storage import *
from socialgraph.settings.web import *

django_stubs_ext.monkeypatch()
