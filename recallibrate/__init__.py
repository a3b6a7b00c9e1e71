"""The site: settings, root URLs, the Celery app and the command line."""
