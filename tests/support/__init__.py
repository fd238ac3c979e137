"""What the tests and benchmarks share: real processes, and waiting for them."""
