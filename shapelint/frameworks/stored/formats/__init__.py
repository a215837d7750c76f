"""Readers that take an open file and give its shapes. They know nothing of the evaluator."""
