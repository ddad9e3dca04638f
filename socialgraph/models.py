"""Each part has its own models. Django finds them here."""

import socialgraph.community.models
import socialgraph.integrations.models
import socialgraph.moderation.models
import socialgraph.operations.models
import socialgraph.portability.models
import socialgraph.push.models  # noqa: F401
