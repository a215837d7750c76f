"""All that we know of other people's code, a folder for each. Importing a folder loads nothing."""
