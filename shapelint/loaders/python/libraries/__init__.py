"""What stands in for the modules that are not read: one file of natives per library."""
