"""Read by the evaluator, and never imported."""
