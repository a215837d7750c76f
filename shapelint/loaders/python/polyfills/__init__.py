"""Our own account of modules that are not read. The evaluator reads these; nothing imports them."""
