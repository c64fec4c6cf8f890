"""Scoring a recogniser's lines against the transcriber's."""
