"""The product's own settings."""

from socialgraph import __version__
from socialgraph.settings.environment import (
    SOCIALGRAPH_HOME,
    env,
    networks,
    on_or_off,
    origin,
    whole_number,
)

SOCIALGRAPH_POLICY = "socialgraph.community.about.selectors.this_site"
SOCIALGRAPH_EXTERNAL_IDS = "accounts.auth.service_keys.ids_by_external_id"
SOCIALGRAPH_HOT_FOLLOWERS = whole_number("SOCIALGRAPH_HOT_FOLLOWERS", 10_000)
SOCIALGRAPH_INBOX_SIZE = whole_number("SOCIALGRAPH_INBOX_SIZE", 800, high=10_000)
SOCIALGRAPH_MAX_FOLLOWS = whole_number("SOCIALGRAPH_MAX_FOLLOWS", 10_000, high=100_000)
SOCIALGRAPH_MAX_BLOCKS = whole_number("SOCIALGRAPH_MAX_BLOCKS", 10_000, high=100_000)
SOCIALGRAPH_DAILY_FOLLOWS = whole_number("SOCIALGRAPH_DAILY_FOLLOWS", 400)
SOCIALGRAPH_NEW_DAYS = whole_number("SOCIALGRAPH_NEW_DAYS", 3, low=0, high=365)
SOCIALGRAPH_NEW_DAILY_FOLLOWS = whole_number("SOCIALGRAPH_NEW_DAILY_FOLLOWS", 100)
SOCIALGRAPH_NEW_DAILY_POSTS = whole_number("SOCIALGRAPH_NEW_DAILY_POSTS", 50)
SOCIALGRAPH_ACCOUNT_RATE = whole_number("SOCIALGRAPH_ACCOUNT_RATE", 1_500)
SOCIALGRAPH_NEW_ACCOUNT_RATE = whole_number("SOCIALGRAPH_NEW_ACCOUNT_RATE", 300)
SOCIALGRAPH_ADDRESS_RATE = whole_number("SOCIALGRAPH_ADDRESS_RATE", 300)
SOCIALGRAPH_PROXIES = whole_number("SOCIALGRAPH_PROXIES", 0, low=0, high=10)
SOCIALGRAPH_URL = origin("SOCIALGRAPH_URL", "http://127.0.0.1:8000")
SOCIALGRAPH_USER_AGENT = f"socialgraph/{__version__}"
SOCIALGRAPH_OPEN_NETWORKS = networks("SOCIALGRAPH_OPEN_NETWORKS")
SOCIALGRAPH_RATE_LIMITS = on_or_off("SOCIALGRAPH_RATE_LIMITS", True)
if SOCIALGRAPH_METRICS_TOKEN := env.str("SOCIALGRAPH_METRICS_TOKEN", ""):
    # Each web process counts in a file of its own there, and any of them adds these up.
    env.ENVIRON.setdefault("PROMETHEUS_MULTIPROC_DIR", str(SOCIALGRAPH_HOME.folder("metrics")))
