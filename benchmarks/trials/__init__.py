"""Trials of a running Tiercel under faults and load, on SQLite and on PostgreSQL with Redis."""
