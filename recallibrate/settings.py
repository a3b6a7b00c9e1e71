"""The one settings file. Whatever differs between sites comes from the environment."""

import hashlib
import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured

from recallibrate import data_folder


def require(*names: str, by: str) -> None:
    if missing := [name for name in names if not os.environ.get(name)]:
        raise ImproperlyConfigured(f"{by} needs {' and '.join(missing)} as well")


LOOPBACK = ("127.0.0.1", "localhost", "::1")
DATA = data_folder.locate()
PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = os.environ.get("RECALLIBRATE_DEBUG") == "1"
SECRET_KEY = os.environ.get("RECALLIBRATE_SECRET_KEY") or data_folder.secret_key(DATA)

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# The address at which a reverse proxy offers the site to a team.
PUBLIC_URL = os.environ.get("RECALLIBRATE_URL", "").rstrip("/")
if PUBLIC_URL:
    public = urlsplit(PUBLIC_URL)
    if public.scheme not in ("http", "https") or not public.hostname or public.path:
        raise ImproperlyConfigured("RECALLIBRATE_URL must look like https://reviews.example.org")
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = public.scheme == "https"

# Browsers share cookies between ports, so the demo would otherwise sign its visitor out of their real site.
site = hashlib.sha256(SECRET_KEY.encode()).hexdigest()[:8]
SESSION_COOKIE_NAME = f"session-{site}"
CSRF_COOKIE_NAME = f"csrf-{site}"

if os.environ.get("DATABASE_URL"):
    DATABASES = {"default": dj_database_url.config(conn_max_age=600, conn_health_checks=True)}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(data_folder.private_file(DATA / "recallibrate.sqlite3")),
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
REDIS_URL = os.environ.get("REDIS_URL", "")
# A worker or the sweep touches it with each heartbeat, for a container's health check.
BEAT_FILE = os.environ.get("RECALLIBRATE_BEAT_FILE", "")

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
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "recallibrate.middleware.private_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "recallibrate.middleware.SignInRequired",
    "recallibrate.middleware.known_browsers",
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

# Functions of later apps, which screening cannot import, that give a member's further sections of the report.
LATER_REPORT_SECTIONS = ["extraction.synthesis.report.sections"]

AUTH_USER_MODEL = "screening.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "projects"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60

EMAIL_HOST = os.environ.get("RECALLIBRATE_MAIL_HOST", "")
if EMAIL_HOST:
    require("RECALLIBRATE_MAIL_FROM", "RECALLIBRATE_URL", by="RECALLIBRATE_MAIL_HOST")
    if not (port := os.environ.get("RECALLIBRATE_MAIL_PORT") or "587").isdecimal():
        raise ImproperlyConfigured("RECALLIBRATE_MAIL_PORT must be a number, such as 587")
    EMAIL_PORT = int(port)
    EMAIL_HOST_USER = os.environ.get("RECALLIBRATE_MAIL_USER", "")
    EMAIL_HOST_PASSWORD = os.environ.get("RECALLIBRATE_MAIL_PASSWORD", "")
    DEFAULT_FROM_EMAIL = os.environ["RECALLIBRATE_MAIL_FROM"]
    # A reset link is as good as a password, so it leaves this machine over TLS or not at all.
    EMAIL_USE_SSL = EMAIL_PORT == 465
    EMAIL_USE_TLS = not EMAIL_USE_SSL and EMAIL_HOST not in LOOPBACK
    EMAIL_TIMEOUT = 30

OIDC_ISSUER = os.environ.get("RECALLIBRATE_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("RECALLIBRATE_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("RECALLIBRATE_OIDC_CLIENT_SECRET", "")
OIDC_NAME = os.environ.get("RECALLIBRATE_OIDC_NAME") or "your institution"
if OIDC_ISSUER:
    require("RECALLIBRATE_OIDC_CLIENT_ID", "RECALLIBRATE_OIDC_CLIENT_SECRET", by="RECALLIBRATE_OIDC_ISSUER")
    if not OIDC_ISSUER.startswith("https://") and urlsplit(OIDC_ISSUER).hostname not in LOOPBACK:
        raise ImproperlyConfigured("RECALLIBRATE_OIDC_ISSUER must look like https://login.example.org")

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0
MEDIA_ROOT = DATA / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A refused request is no news, and its path may hold an invitation's secret.
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
