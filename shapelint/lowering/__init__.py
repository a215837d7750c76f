"""A framework's layers and functions become nodes. No file format is known here."""
