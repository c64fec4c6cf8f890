"""Keeping the sums that statistics read equal to the segments that they stand for."""
