"""Settings, addresses, and the Celery and WSGI applications."""
