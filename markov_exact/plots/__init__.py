"""Pictures of models and of answers. This part loads NumPy, so import it only to draw."""

from markov_exact.plots.diagrams import Diagram, diagram

__all__ = ["Diagram", "diagram"]
