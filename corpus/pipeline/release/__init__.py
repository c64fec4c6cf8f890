"""A release: Parquet shards, a dataset card and a manifest."""
