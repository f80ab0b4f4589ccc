"""Real algebraic numbers, and functions of one symbol: their roots, signs and values."""
