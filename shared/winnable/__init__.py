"""How many deals of a patience game can be won?"""
