"""Listening tests: the pages of their organisers, and of their listeners."""
