"""Simulation and learning, each beside the exact answer that it should approach."""
