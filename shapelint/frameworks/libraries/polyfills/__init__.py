"""What stands for the plumbing of libraries that are otherwise read. See `summaries.py`."""
