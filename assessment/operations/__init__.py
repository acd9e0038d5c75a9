"""Running a server: serving, health, backup and restore."""
