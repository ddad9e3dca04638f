"""Each part has its own admin pages. Django finds them here."""

import socialgraph.community.about.admin
import socialgraph.community.sign_up.admin
import socialgraph.integrations.service.admin
import socialgraph.integrations.webhooks.admin
import socialgraph.moderation.admin
import socialgraph.operations.account_admin
import socialgraph.operations.reconcile.admin
import socialgraph.portability.admin  # noqa: F401
