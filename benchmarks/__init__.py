"""Measurements that the docs quote. Each takes its data folder as an argument."""
