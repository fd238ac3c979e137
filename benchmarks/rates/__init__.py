"""The parts of win_rates.py: what to run, how to share the time, and how to show the result."""
