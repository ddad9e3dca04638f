"""Signing up and in, and OAuth."""

from django.conf import global_settings

from socialgraph.settings.product import SOCIALGRAPH_PROXIES, SOCIALGRAPH_RATE_LIMITS

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["accounts.auth.sessions.Backend"]
SESSION_ENGINE = "accounts.auth.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_USERNAME_VALIDATORS = "accounts.names.VALIDATORS"
ACCOUNT_ADAPTER = "socialgraph.moderation.adapter.Adapter"
ACCOUNT_FORMS = {
    "signup": "socialgraph.community.sign_up.adapter.SignUpForm",
    "reset_password": "accounts.auth.forms.ResetForm",
}
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "accounts.auth.addresses.ResetTokens"
# So allauth lets several accounts claim one address. The adapter refuses one that is confirmed.
ACCOUNT_PREVENT_ENUMERATION = "strict"
ACCOUNT_SIGNUP_FORM_HONEYPOT_FIELD = "homepage"
ACCOUNT_SIGNUP_REDIRECT_URL = "first_steps"
# One can sign in, read and follow before confirming, but not post.
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""  # The adapter puts the site's name there.
ACCOUNT_EMAIL_CONFIRMATION_AUTHENTICATED_REDIRECT_URL = "home"
ACCOUNT_MAX_EMAIL_ADDRESSES = 3
ACCOUNT_REAUTHENTICATION_REQUIRED = True
MFA_TOTP_TOLERANCE = 1
# allauth fears that such an address locks its true owner out. Here it reserves nothing.
MFA_ALLOW_UNVERIFIED_EMAIL = True
ACCOUNT_SESSION_REMEMBER = True
# Links are counted by address, and several accounts may each need one for the same address.
ACCOUNT_RATE_LIMITS = {"confirm_email": "5/15m/key"} if SOCIALGRAPH_RATE_LIMITS else False

SOCIALACCOUNT_ADAPTER = "socialgraph.community.providers.adapter.Adapter"
SOCIALACCOUNT_FORMS = {"signup": "socialgraph.community.providers.adapter.SignUpForm"}
SOCIALACCOUNT_AUTO_SIGNUP = False  # A newcomer chooses their username.
SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_REQUESTS_TIMEOUT = 3

ALLAUTH_TRUSTED_PROXY_COUNT = SOCIALGRAPH_PROXIES
PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS, "accounts.auth.hashers.RandomSecretHasher"]
OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"
OAUTH2_PROVIDER_ACCESS_TOKEN_MODEL = "oauth2_provider.AccessToken"
OAUTH2_PROVIDER = {
    "OAUTH2_SERVER_CLASS": "accounts.oauth.server.Server",
    "OAUTH2_VALIDATOR_CLASS": "accounts.oauth.server.Validator",
    "SCOPES_BACKEND_CLASS": "accounts.oauth.scopes.AppScopes",
    "CLIENT_SECRET_HASHER": "random_secret",
    "CLIENT_SECRET_GENERATOR_LENGTH": 48,
    "AUTHORIZATION_CODE_EXPIRE_SECONDS": 600,  # Time enough to copy it by hand.
    "PKCE_REQUIRED": False,  # Most Mastodon apps do not send it.
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
}
