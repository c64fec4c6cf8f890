"""Django's settings. The method's own are in `corpus.pipeline.settings`."""

import os
from pathlib import Path

from api.settings import REST_FRAMEWORK, SPECTACULAR_SETTINGS  # noqa: F401
from corpus import home
from corpus.pipeline.digests import digest
from tiercel import databases

SECRET_KEY = home.secret_key()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]  # any other name may be a DNS rebinding

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "corpus",
    "review",
    "frontend",
    "api",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "frontend.headers.content_policy",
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
SIGN_IN_TOKEN = ""  # `tiercel serve` sets one for as long as it runs
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# Browsers share a host's cookies between its ports, so each home names its own.
SESSION_COOKIE_NAME = f"tiercel-{digest(str(home.folder()))[:8]}"
CSRF_COOKIE_NAME = f"{SESSION_COOKIE_NAME}-csrf"

PUBLIC_URL = ""  # where other people reach it, for links in e-mails and releases
EMAIL_HOST = ""  # no e-mail is sent without one

# The folders under which an admin may add archives in the browser.
ARCHIVE_ROOTS = [
    Path(root).expanduser().resolve()
    for root in os.environ.get("TIERCEL_ROOTS", "").split(os.pathsep)
    if root
]

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"dated": {"format": "%(asctime)s %(name)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "dated"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {"django": {"level": "ERROR"}},
}
