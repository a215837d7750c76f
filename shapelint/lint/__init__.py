"""Rules, findings, plugins, configuration, and tracing an error to its cause."""
