"""Django's settings. The method's own are in `corpus.pipeline.settings`."""

import os
from urllib.parse import urlsplit

from api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from corpus import home
from corpus.pipeline.digests import digest
from tiercel import databases, environment

SECRET_KEY = home.secret_key()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]  # any other name may be a DNS rebinding

# Where other people reach it, for links in e-mails and releases. Empty on a laptop.
PUBLIC_URL = environment.public_url()
_host = urlsplit(PUBLIC_URL).hostname or "localhost"
if PUBLIC_URL:
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

if PUBLIC_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600  # under the year that browsers' own lists ask for
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "corpus",
    "review",
    "experiments",
    "frontend",
    "api",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "frontend.request_rate.RequestRate",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "frontend.headers.content_policy",
    "frontend.acting.note_who_acts",
]
ROOT_URLCONF = "tiercel.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "frontend.filters"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "frontend.navigation.navigation",
            ],
        },
    }
]

if _url := os.environ.get("DATABASE_URL"):
    DATABASES = {"default": databases.postgresql(_url)}
else:
    DATABASES = {"default": databases.sqlite(home.database_file())}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "corpus.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "sign-in"
SIGN_IN_TOKEN = ""  # `tiercel serve` sets one for as long as it runs, on a laptop only
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# Browsers share a host's cookies between its ports, so each home names its own.
SESSION_COOKIE_NAME = f"tiercel-{digest(str(home.folder()))[:8]}"
CSRF_COOKIE_NAME = f"{SESSION_COOKIE_NAME}-csrf"

_email = environment.email()
EMAIL_HOST = _email.get("EMAIL_HOST", "")  # no e-mail is sent without one
EMAIL_PORT = _email.get("EMAIL_PORT", 25)
EMAIL_HOST_USER = _email.get("EMAIL_HOST_USER") or ""
EMAIL_HOST_PASSWORD = _email.get("EMAIL_HOST_PASSWORD") or ""
EMAIL_USE_TLS = bool(_email.get("EMAIL_USE_TLS"))
EMAIL_USE_SSL = bool(_email.get("EMAIL_USE_SSL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or f"tiercel@{_host}"

ARCHIVE_ROOTS = environment.archive_roots()  # under which an admin may add archives in the browser
CACHE_BYTES = environment.cache_bytes()
CELERY_BROKER_URL = environment.broker_url()
STARTS_WORKERS = True  # whether this server does so when there is a build

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [  # of the pages under /removal/, each by its own name
    ("en", "English"),
    ("es", "Español"),
    ("fr", "Français"),
    ("pt", "Português"),
    ("id", "Bahasa Indonesia"),
]
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"discreet": {"()": "tiercel.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {"django": {"level": "ERROR", "handlers": []}},
}
