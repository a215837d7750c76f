"""Data sets, loaders, images and tables."""
