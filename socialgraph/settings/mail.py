"""Where mail goes."""

from socialgraph.settings.environment import env

_email = env.email_url("EMAIL_URL", "consolemail://")
vars().update(_email)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("DEFAULT_FROM_EMAIL", "socialgraph@localhost")
