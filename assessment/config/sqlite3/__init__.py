"""Django's SQLite backend, with shorter waits for the write lock."""
