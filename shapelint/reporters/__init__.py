"""Results as text and as data, a file per format. Reporters return strings and print nothing."""
