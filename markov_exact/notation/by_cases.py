"""A closed form with symbolic exponents, in one or more cases, and how it is written."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import ClosedForm
from markov_exact.algebra.sympy_bridge import condition_to_sympy
from markov_exact.notation.labels import name_latex, name_text
from markov_exact.notation.printing import Form, Printer, write_closed_form


class Case(NamedTuple):
    value: sympy.Expr
    conditions: tuple[Condition, ...]


@dataclass(frozen=True)
class ByCases(ClosedForm):
    """Between them, the cases cover the whole domain."""

    cases: tuple[Case, ...]
    continued: bool = False  # the second case is the limit of the first, where that is 0/0

    def to_sympy(self) -> sympy.Expr:
        *first, last = self.cases
        pieces = [(x, sympy.And(*map(condition_to_sympy, where))) for x, where in first]
        return sympy.Piecewise(*pieces, (last.value, True))

    def equals(self, other: sympy.Expr, domain: Domain) -> bool | None:
        """True if proved. As with rational functions, a formula need not cover its own 0/0."""
        if self.cases[1:] and not self.continued:
            return None
        gap = (other - self.cases[0].value).rewrite(sympy.factorial)
        return (
            sympy.cancel(gap.replace(lambda e: e.is_Pow and e.exp.free_symbols, _apart)) == 0
            or None
        )


def _apart(power: sympy.Pow) -> sympy.Expr:
    """(4q/p)ⁿ⁺¹ as a product in the new unknowns 2ⁿ, qⁿ and pⁿ."""
    above, below = map(sympy.factor_list, sympy.fraction(sympy.together(power.base)))
    if not (number := above[0] / below[0]).is_Rational:
        return power
    factors = [
        *sympy.factorrat(number, limit=1000).items(),
        *above[1],
        *((f, -k) for f, k in below[1]),
    ]
    result = sympy.S.One
    for term, count in sympy.expand(power.exp).as_coefficients_dict().items():
        unknowns = (sympy.Symbol(f"({f})^({term})") ** k for f, k in factors)
        result *= (power.base if term == 1 else sympy.Mul(*unknowns)) ** count
    return result


def _positive_first(e: sympy.Expr) -> list[sympy.Expr]:
    """1 - r^N, where SymPy would write -r^N + 1."""
    return sorted(
        e.as_ordered_terms(), key=lambda x: (x.could_extract_minus_sign(), not x.is_Number)
    )


class _Text(StrPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, e: sympy.Expr, order: Any = None) -> list[sympy.Expr]:
        return _positive_first(e)

    def _print_Symbol(self, e: sympy.Symbol) -> str:
        return name_text(e.name)

    def _print_Infinity(self, e: sympy.Expr) -> str:
        return "∞"

    def _print_factorial(self, e: sympy.Expr) -> str:
        return f"{self.parenthesize(e.args[0], PRECEDENCE['Func'])}!"

    def _print_Sum(self, e: sympy.Sum) -> str:
        k, first, last = map(self._print, e.limits[0])
        return f"Σ[{k} = {first}..{last}]({self._print(e.function)})"


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, e: sympy.Expr, order: Any = None) -> list[sympy.Expr]:
        return _positive_first(e)

    def _print_Symbol(self, e: sympy.Symbol, style: str = "plain") -> str:
        return name_latex(e.name)


@write_closed_form.register
def _write(x: ByCases, printer: Printer, form: Form) -> str:
    if form == "plain":
        return str(x.to_sympy())
    if form == "text":
        rows = [
            _Text().doprint(value).replace("**", "^").replace("*", "·")
            + (f" if {' and '.join(printer.condition_chains(where, form))}" if where else "")
            for value, where in x.cases
        ]
        return "; ".join(rows)
    written = [_Latex({"ln_notation": True}).doprint(value) for value, _ in x.cases]
    if len(written) == 1:
        return str(written[0])
    rows = [
        rf"\displaystyle {value} & \text{{if }} {printer.conditions_latex(where)}"
        for value, (_, where) in zip(written, x.cases, strict=True)
    ]
    return r"\begin{cases} " + r" \\[2ex] ".join(rows) + r" \end{cases}"
