"""The standard library, as far as model code uses it."""
