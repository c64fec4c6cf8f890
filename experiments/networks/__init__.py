"""The models that torch runs, with no Django. Only jobs and benchmarks import these."""
