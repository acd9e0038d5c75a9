"""Settings, all from the environment. With nothing set, Mastaba runs on SQLite for one machine."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from assessment.config import environment as env
from assessment.config.secret import stored_secret
from scoring import entailment
from scoring.errors import InputError

django_stubs_ext.monkeypatch()

DEMO = env.choice("MASTABA_DEMO", "false", "true") == "true"
HOME = env.home("MASTABA_HOME", "demo" if DEMO else "")
# The demo keeps away from the real database and queue.
DATABASE_URL = "" if DEMO else env.url("DATABASE_URL", "postgres", "postgresql", "sqlite")
REDIS_URL = "" if DEMO else env.url("REDIS_URL", "redis", "rediss")
PUBLIC_URL = env.site("MASTABA_URL")
JOB_LEASE_SECONDS = env.number("MASTABA_JOB_LEASE_SECONDS", default=20)
ENTAILMENT_MODEL = entailment.chosen()
# How long a download of scores waits for the workers; less than most clients and proxies wait.
SCORES_WAIT_SECONDS = 20

MEGABYTE = 1024 * 1024
MAX_UPLOAD_BYTES = env.number("MASTABA_MAX_UPLOAD_MB", default=200) * MEGABYTE
MAX_UNPACKED_BYTES = env.number("MASTABA_MAX_UNPACKED_MB", default=1024) * MEGABYTE
MAX_UNPACKED_FILES = env.number("MASTABA_MAX_UNPACKED_FILES", default=100_000)
MAX_DOCUMENT_BYTES = env.number("MASTABA_MAX_DOCUMENT_MB", default=5) * MEGABYTE
MAX_SUMMARY_WORDS = env.number("MASTABA_MAX_SUMMARY_WORDS", default=10_000)
# A form or JSON spells one byte of a document in up to six.
DATA_UPLOAD_MAX_MEMORY_SIZE = 6 * MAX_DOCUMENT_BYTES + MEGABYTE
# Forms have a box to tick for each assessor, or for each topic.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 100_000
# Each file of an upload is an open temporary file, and systems often allow only 1,024.
DATA_UPLOAD_MAX_NUMBER_FILES = 500

DEBUG = False
SECRET_KEY = env.text("MASTABA_SECRET_KEY") or stored_secret(HOME / "secret-key")
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *env.text("MASTABA_HOSTS").replace(",", " ").split(),
]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.forms",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "assessment.accounts",
    "assessment.campaigns",
    "assessment.judging",
    "assessment.quality",
    "assessment.crowd",
    "assessment.results",
    "assessment.machines",
    "assessment.exchange",
    "assessment.publication",
    "assessment.operations",
    # The kinds of task, in the order in which a case is worked through.
    "assessment.kinds.preparation",
    "assessment.kinds.pyramid",
    "assessment.kinds.coverage",
    "assessment.kinds.checklist",
    "assessment.kinds.errors",
    "assessment.kinds.comparison",
    "assessment.kinds.rating",
]
MIDDLEWARE = [
    "assessment.operations.responses.logged",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "assessment.operations.responses.confined",
    "assessment.config.excel.marked_csv",
    "assessment.campaigns.uploads.refuse_large_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "assessment.accounts.sent_forms.OnlyOnce",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "assessment.config.urls"
WSGI_APPLICATION = "assessment.config.wsgi.application"

# The wheel keeps templates and static files inside the package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent.parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.templatetags.static",
                "assessment.config.markdown_tags",
                "assessment.config.terms",
            ],
            "loaders": [
                (
                    "django.template.loaders.cached.Loader",
                    [
                        "assessment.config.terms.Loader",
                        "django.template.loaders.app_directories.Loader",
                    ],
                )
            ],
        },
    }
]
FORM_RENDERER = "assessment.config.forms.Renderer"
STATIC_URL = "/static/"
STATIC_ROOT = ASSETS / "static"
# Browsers ask again each time, so that no page mixes old and new scripts after an upgrade.
WHITENOISE_MAX_AGE = 0

DATABASES = {"default": env.database(DATABASE_URL, HOME) | {"CONN_MAX_AGE": 600}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.Person"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "assessment.accounts.authentication.PasswordBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
SESSION_ENGINE = "assessment.config.sessions"
# Browsers share cookies between ports, and the demo may run beside a real server.
SESSION_COOKIE_NAME = "mastaba-demo" if DEMO else "mastaba"

# Counted by account: behind a proxy everyone has the same address.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "assessment.accounts.authentication.attempted_email"
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_CALLABLE = "assessment.accounts.views.locked_out"
AXES_VERBOSE = False
# The last two ask for HSTS on subdomains and in browsers' lists, which is the domain owner's call.
SILENCED_SYSTEM_CHECKS = ["axes.W006", "security.W005", "security.W021"]

EMAIL_URL = env.url("EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl")
SENDS_MAIL = bool(EMAIL_URL)
if SENDS_MAIL:
    vars().update(environ.Env.email_url_config(EMAIL_URL))
DEFAULT_FROM_EMAIL = env.text("MASTABA_MAIL_FROM", default="mastaba@localhost")
EMAIL_TIMEOUT = 10

JUDGE_URL = env.endpoint("MASTABA_JUDGE_URL")
JUDGE_KEY = env.key("MASTABA_JUDGE_KEY")
JUDGE_MODELS = env.text("MASTABA_JUDGE_MODELS").replace(",", " ").split()
JUDGE_CONTEXT = env.number("MASTABA_JUDGE_CONTEXT", default=8192)
JUDGE_BUDGET = env.number("MASTABA_JUDGE_BUDGET", default=10_000_000)
JUDGE_PER_MINUTE = env.number("MASTABA_JUDGE_PER_MINUTE", default=60)
JUDGE_AT_ONCE = env.number("MASTABA_JUDGE_AT_ONCE", default=4)
JUDGE_TIMEOUT = env.number("MASTABA_JUDGE_TIMEOUT", default=120)
JUDGE_OPTIONS = env.request_options("MASTABA_JUDGE_OPTIONS")
if JUDGE_URL and not JUDGE_MODELS:
    raise InputError("With MASTABA_JUDGE_URL, set MASTABA_JUDGE_MODELS to the names to offer.")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "assessment.accounts.authentication.BearerAuthentication",
        "assessment.accounts.authentication.CookieAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": [
        "assessment.config.api.ShallowJSON",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "assessment.config.api.Paging",
    # The schema describes the API; OPTIONS would describe it again, and fail without a serializer.
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "assessment.config.api.answer_error",
    # An error message may quote half of a surrogate pair, which only an escape can carry.
    "UNICODE_JSON": False,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Mastaba API",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "assessment.config.refusals.declare",
    ],
    "ENUM_NAME_OVERRIDES": {
        "RoleEnum": "assessment.campaigns.models.campaign.ACCOUNT_ROLE_CHOICES",
        "MemberRoleEnum": "assessment.campaigns.models.Role",
        "TaskEnum": "assessment.judging.task.task_choices",
        "PeerKindEnum": "assessment.campaigns.models.Peer.Kind",
    },
}

# The broker only wakes workers; jobs themselves are rows in the database. Without Redis, a worker
# looks for them and wakes itself.
CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"socket_connect_timeout": 2, "max_retries": 0} if REDIS_URL else {"polling_interval": 0.1}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1

TIME_ZONE = "UTC"
USE_I18N = False
LOG_LEVEL = env.choice("MASTABA_LOG", "warning", "info", "error").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "assessment.config.logs.Formatter"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain", "level": LOG_LEVEL}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"assessment": {"level": LOG_LEVEL}},
}
