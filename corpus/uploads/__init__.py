"""Getting files in from a browser: folders under the allowed roots, and uploads."""
