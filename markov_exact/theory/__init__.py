"""The mathematics: pure functions, each returning a record of what it had to build anyway.

Convention throughout: P[s, t] is the probability of a step from s to t, and time starts at 0.
"""
