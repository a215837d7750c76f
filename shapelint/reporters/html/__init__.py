"""A model and its findings as one page that needs no network."""
