"""`python -m winnable_cli`, the same as `winnable`."""

from winnable_cli.main import main

main()
