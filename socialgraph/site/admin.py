"""Each feature folder has its own admin pages. Importing them registers them."""

import socialgraph.site.about.admin
import socialgraph.site.moderation.account_admin
import socialgraph.site.reconcile.admin
import socialgraph.site.sign_up.admin
import socialgraph.site.webhooks.admin  # noqa: F401
