"""Django's backend for PostgreSQL, adjusted for many small requests."""
