"""Seeded inputs of any size. Each is made once, and kept in the work folder."""
