"""What the compiled engines share: the compiler, the dealer, the table and the signals."""
