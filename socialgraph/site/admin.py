"""Each feature folder has its own admin pages. Importing them registers them."""

from django.contrib import admin
from oauth2_provider import admin as oauth_admin  # noqa: F401
from oauth2_provider.models import Grant, IDToken, RefreshToken

import socialgraph.site.about.admin
import socialgraph.site.moderation.account_admin
import socialgraph.site.reconcile.admin
import socialgraph.site.sign_up.admin  # noqa: F401

admin.site.unregister([Grant, IDToken, RefreshToken])
