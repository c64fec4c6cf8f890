"""The built-in rules. Each is points, a reason for the reviewer, and one small function."""
