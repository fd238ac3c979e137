"""The dead-end check, which proves a position lost by losing it in a relaxation of the game."""
