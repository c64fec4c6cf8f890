"""Deriving collections, sessions, recordings, tiers and speakers from files and decisions."""
