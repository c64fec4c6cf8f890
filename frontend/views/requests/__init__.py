"""The stewards' side of removal requests."""
