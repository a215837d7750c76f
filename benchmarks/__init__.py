"""Times whole processes of shapelint and its peers. Run `python -m benchmarks`."""
