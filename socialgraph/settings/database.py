"""PostgreSQL."""

from socialgraph.settings.environment import env, on_or_off, service_url

# With no URL yet, a socket that does not exist: never a default port, where another server may be.
_database = service_url("DATABASE_URL") or "postgres:////nonexistent/socialgraph"
DATABASES = {
    "default": {**env.db_url_config(_database), "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True},
}
DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
if on_or_off("SOCIALGRAPH_PREPARED_STATEMENTS", True):
    DATABASES["default"]["OPTIONS"]["prepare_threshold"] = 1
else:  # Behind such a pooler, a cursor cannot outlive its transaction either.
    DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = True
