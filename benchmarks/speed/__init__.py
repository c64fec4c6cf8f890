"""What `python -m benchmarks` runs. To time something more, add a function to `cases/`."""
