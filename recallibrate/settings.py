"""The one settings file. Whatever differs between sites comes from the environment."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from recallibrate import data_folder
from recallibrate import environment as env

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = env.choice("RECALLIBRATE_DEBUG", ("0", "1"), "0") == "1"
try:
    DATA = data_folder.locate(env.text("RECALLIBRATE_DATA"))
    SECRET_KEY = env.text("RECALLIBRATE_SECRET_KEY") or data_folder.secret_key(DATA)
except OSError as error:
    raise ImproperlyConfigured(f"the data folder (RECALLIBRATE_DATA) cannot be written to: {error}") from None

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# The address at which a reverse proxy offers the site to a team.
PUBLIC_URL = env.text("RECALLIBRATE_URL").rstrip("/")
if public := env.address("RECALLIBRATE_URL", ("http", "https"), "https://reviews.example.org"):
    if not public.hostname or public.path.strip("/") or public.query:
        raise ImproperlyConfigured("RECALLIBRATE_URL must look like https://reviews.example.org, with no path")
    if DEBUG and public.hostname not in LOOPBACK:
        raise ImproperlyConfigured("RECALLIBRATE_DEBUG would show the site's insides to everyone at RECALLIBRATE_URL")
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if public.scheme == "https":
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_SSL_HOST = public.netloc
        SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60  # Browsers' preload lists take no site with less than a year.
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Browsers share cookies between ports, so the demo would otherwise sign its visitor out of their real site.
site = hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"session-{site}"
CSRF_COOKIE_NAME = f"csrf-{site}"

if postgres := env.postgres("DATABASE_URL"):
    DATABASES = {"default": postgres}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(data_folder.private_file(DATA / data_folder.DATABASE)),
            "CONN_MAX_AGE": None,
            "OPTIONS": {
                # A deferred transaction that goes on to write fails at once when another writer is active.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # FULL: a decision that was acknowledged survives a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
REDIS_URL = env.redis("REDIS_URL")
# A worker or the sweep touches it with each heartbeat, for a container's health check.
BEAT_FILE = env.text("RECALLIBRATE_BEAT_FILE")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "screening",
    "extraction",
]
MIDDLEWARE = [
    "recallibrate.health.healthz",
    "recallibrate.middleware.behind_tls",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "recallibrate.logs.log_requests",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "recallibrate.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "recallibrate.middleware.natural_direction",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "recallibrate.middleware.SignInRequired",
    "recallibrate.middleware.known_browsers",
    "screening.locks.serial_requests",
    "django.contrib.messages.middleware.MessageMiddleware",
]
ROOT_URLCONF = "recallibrate.urls"
WSGI_APPLICATION = "recallibrate.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "screening.templatetags.figures",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "screening.accounts.provider.context",
            ],
        },
    }
]
FORM_RENDERER = "recallibrate.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

# What the report needs of extraction, which screening cannot import.
LATER_REPORT_SECTIONS = "extraction.synthesis.report.sections"
ADDED_STUDIES = "extraction.synthesis.report.added_studies"

AUTH_USER_MODEL = "screening.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

EMAIL_HOST = env.text("RECALLIBRATE_MAIL_HOST")
EMAIL_PORT = env.port("RECALLIBRATE_MAIL_PORT", 587)
EMAIL_HOST_USER = env.text("RECALLIBRATE_MAIL_USER")
EMAIL_HOST_PASSWORD = env.text("RECALLIBRATE_MAIL_PASSWORD")
DEFAULT_FROM_EMAIL = env.text("RECALLIBRATE_MAIL_FROM", "webmaster@localhost")
if EMAIL_HOST:
    env.require("RECALLIBRATE_MAIL_FROM", "RECALLIBRATE_URL", by="RECALLIBRATE_MAIL_HOST")
    # A reset link is as good as a password, so it leaves this machine over TLS or not at all.
    EMAIL_USE_SSL = EMAIL_PORT == 465
    EMAIL_USE_TLS = not EMAIL_USE_SSL and EMAIL_HOST not in LOOPBACK
    EMAIL_TIMEOUT = 30

OIDC_ISSUER = env.text("RECALLIBRATE_OIDC_ISSUER")
OIDC_CLIENT_ID = env.text("RECALLIBRATE_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = env.text("RECALLIBRATE_OIDC_CLIENT_SECRET")
OIDC_NAME = env.text("RECALLIBRATE_OIDC_NAME", "your institution")
if OIDC_ISSUER:
    env.require("RECALLIBRATE_OIDC_CLIENT_ID", "RECALLIBRATE_OIDC_CLIENT_SECRET", by="RECALLIBRATE_OIDC_ISSUER")
    if not OIDC_ISSUER.startswith("https://") and urlsplit(OIDC_ISSUER).hostname not in LOOPBACK:
        raise ImproperlyConfigured("RECALLIBRATE_OIDC_ISSUER must look like https://login.example.org")

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0
MEDIA_ROOT = DATA / "uploads"
STORAGES = {
    "default": {"BACKEND": "screening.storage.WholeFiles"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

TIME_ZONE = "UTC"
USE_I18N = False

level = env.choice("RECALLIBRATE_LOG_LEVEL", ("INFO", "WARNING", "ERROR"), "INFO" if postgres else "WARNING")
plain = {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"line": plain if DEBUG else {"()": "recallibrate.logs.Discreet"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "recallibrate": {"level": level},
        "screening": {"level": level},
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR"},  # A refused request is no news.
        "waitress.queue": {"level": "ERROR"},
    },
}
