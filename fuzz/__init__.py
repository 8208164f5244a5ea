"""A coverage-guided mutation fuzzer for scripts and for every reader: `python -m fuzz --help`."""
