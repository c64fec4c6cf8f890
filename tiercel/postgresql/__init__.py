"""A database backend that gives PostgreSQL the meaning that SQLite has here."""
