"""Command-line parsers, and files of settings."""
