"""Removal requests: how people find what is held, ask, and are answered."""
