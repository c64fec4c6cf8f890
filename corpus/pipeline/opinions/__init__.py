"""Listening tests: what is played, to whom, and what the ratings say."""
