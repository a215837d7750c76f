"""Changes that make an error go away. Each one is tried before it is offered."""
