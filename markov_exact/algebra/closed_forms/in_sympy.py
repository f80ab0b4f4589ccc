"""Expression trees as SymPy objects. Import this module late: SymPy is slow to load."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import sympy

from markov_exact.algebra.closed_forms.balls import complex_roots, roots_of
from markov_exact.algebra.closed_forms.expressions import Cases, Expression, Node, Roots
from markov_exact.algebra.polynomials import Polynomial
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.sympy_bridge import condition_to_sympy, to_sympy


class _RootSum(sympy.RootSum):  # type: ignore[misc]
    """SymPy's own takes minutes to put n = 3 into a sum over the roots of a quintic."""

    @classmethod
    def _rational_case(cls, poly: Any, func: Any) -> Any:
        # Σ r(λ)/f'(λ) is the coefficient of the highest power in r modulo f, for a monic f.
        x = func.variables[0]
        f = sympy.Poly(poly.all_coeffs(), x).to_field().monic()
        above, below = (sympy.Poly(side, x).to_field() for side in func.expr.as_numer_denom())
        whole, rest = f.diff().div(below)
        weight = whole if rest.is_zero else f.diff() * below.invert(f)
        return sympy.factor((above * weight).rem(f).nth(f.degree() - 1))

    def _eval_evalf(self, prec: int) -> Any:
        if not self.poly.domain.is_ZZ:
            return super()._eval_evalf(prec)
        terms = (self.fun(_number(z, 2 * prec)) for z in roots_of(_own(self.poly), 2 * prec))
        whole = sympy.Add(*terms)
        return sympy.re(whole.evalf(prec)) if whole.is_number else whole


class _RootOf(sympy.CRootOf):  # type: ignore[misc]
    """SymPy's own takes many seconds over the digits of a complex root."""

    def _eval_evalf(self, prec: int, **_: Any) -> Any:
        f = _own(self.poly)
        return _number(roots_of(f, prec + 16)[_own_index(f, self.index)], prec)


def _own(poly: sympy.Poly) -> Polynomial:
    return Polynomial(Rational(int(c)) for c in reversed(poly.all_coeffs()))


def _number(ball: Any, bits: int) -> Any:
    real, imaginary = (
        sympy.Float(sympy.Integer(int(mantissa)) * sympy.Integer(2) ** int(k), precision=bits)
        for mantissa, k in (ball.real.mid().man_exp(), ball.imag.mid().man_exp())
    )
    return real + imaginary * sympy.I


@lru_cache(maxsize=1024)
def _own_index(f: Polynomial, index: int) -> int:
    """SymPy numbers the real roots and a single complex pair as we do, but not several pairs."""
    roots = complex_roots(f)
    if not roots[index].imag or sum(bool(z.imag) for z in roots) == 2:
        return index
    poly = sympy.Poly([int(c) for c in reversed(f.coefficients)], sympy.Dummy())  # type: ignore[arg-type]
    near = complex(sympy.CRootOf(poly, index).eval_approx(12))
    return min(range(len(roots)), key=lambda i: abs(roots[i] - near))


def _numbered(f: sympy.Poly, near: complex) -> Any:
    """The root of f that is near this number."""
    places = range(f.degree()) if near.imag else range(f.count_roots())
    return min((_RootOf(f, i) for i in places), key=lambda root: abs(complex(root) - near))


def converted(whole: Expression) -> sympy.Expr:
    variable = sympy.Symbol(whole.root_name.replace("lambda", "lamda"))
    if variable.name in whole.symbols:
        variable = sympy.Dummy("z")

    def convert(x: Node, root: Any = variable) -> Any:
        if not isinstance(x, Expression):
            return to_sympy(x)
        parts = [convert(part, root) for part in x.parts]
        if isinstance(x, Cases):
            tests = (sympy.And(*(condition_to_sympy(c) for c in case)) for case in x.conditions)
            return sympy.Piecewise(*zip(parts, tests, strict=True), evaluate=False)
        if isinstance(x, Roots):
            f = sympy.Poly([to_sympy(c) for c in reversed(x.polynomial.coefficients)], variable)
            if x.index is None:
                return _RootSum(f, sympy.Lambda(variable, parts[0]))
            return convert(x.parts[0], _numbered(f, complex_roots(x.polynomial)[x.index]))
        match x.head:
            case "root":
                return root
            case "quotient":
                return parts[0] / parts[1]
            case "re" | "im" | "Abs":
                return getattr(sympy, x.head)(*parts, evaluate=False)
        return getattr(sympy, {"sum": "Add", "product": "Mul", "power": "Pow"}.get(x.head, x.head))(
            *parts
        )

    return convert(whole)
