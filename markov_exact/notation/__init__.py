"""Text to scalars and matrices, with no `eval`; scalars to readable text and LaTeX."""
