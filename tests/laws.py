"""Plain SymPy for stating theorems, apart from the code under test."""

import sympy


def formula(text):
    return sympy.sympify(text, locals={name: sympy.Symbol(name) for name in ("gamma", "beta")})


def matrix_of(chain):
    rows = chain.to_data()["transitions"]
    return sympy.Matrix([[formula(row.get(t, "0")) for t in rows] for row in rows.values()])


def is_zero(x):
    return all(sympy.cancel(sympy.together(entry)) == 0 for entry in (x if x.is_Matrix else [x]))


def is_stochastic(P):
    """Rows add up to 1, and no entry is negative at a point of the unit range."""
    inside = P.subs(dict.fromkeys(P.free_symbols, sympy.Rational(2, 7)))
    return is_zero(P * sympy.ones(P.cols, 1) - sympy.ones(P.rows, 1)) and min(inside) >= 0
