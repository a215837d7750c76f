"""A file becomes a `Graph`. No shape arithmetic happens here."""
