"""The metadata formats, one module each.

A module has `SUFFIXES`, in lower case, and `read(file, path)`, which yields the `Statement`s of
the `file` that lies at `path` in the archive. With a `ROOT`, it also gets the .xml files that open
with that element.
"""
