"""Schedules: solving a game of packed runs by putting its events in order."""
