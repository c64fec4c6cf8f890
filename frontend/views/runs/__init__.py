"""Training runs, their scores and their models."""
