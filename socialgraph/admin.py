"""Each part has its own admin pages. Django finds them here."""

import socialgraph.community.about.admin
import socialgraph.community.announcements.admin
import socialgraph.community.invitations.admin
import socialgraph.community.packs.admin
import socialgraph.community.providers.admin
import socialgraph.integrations.service.admin
import socialgraph.integrations.webhooks.admin
import socialgraph.moderation.admin.decisions
import socialgraph.moderation.admin.log
import socialgraph.moderation.admin.posts
import socialgraph.moderation.admin.reports
import socialgraph.moderation.admin.sign_ups
import socialgraph.moderation.admin.strikes
import socialgraph.operations.account_admin
import socialgraph.operations.reconcile.admin
import socialgraph.portability.admin
import socialgraph.push.admin  # noqa: F401
