"""Libraries of models and trainers: their source is read, and only their plumbing is summarised."""
