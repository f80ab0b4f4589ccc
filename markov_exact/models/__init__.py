"""Frozen, validated chains, processes and policies, and the reading of loose data into them."""
