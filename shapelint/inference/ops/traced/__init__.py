"""The shape rules of operators that only traced source needs."""
