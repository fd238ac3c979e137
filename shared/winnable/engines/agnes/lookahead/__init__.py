"""The look ahead, which proves a position lost by losing it in a kinder game."""
