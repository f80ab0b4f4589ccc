"""Finite Markov chains, reward processes and MDPs in exact fractions and symbols."""
