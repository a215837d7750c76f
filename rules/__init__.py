"""The built-in rules of shapelint, a file each. This is a plugin like any other."""
