"""Closed forms as a teacher writes them: 2/5 + (1/2)(1/4)ⁿ."""

from __future__ import annotations

from dataclasses import dataclass, replace

from markov_exact.algebra.closed_forms.balls import complex_roots, isolating_disc
from markov_exact.algebra.closed_forms.expressions import (
    Expression,
    PiecewiseExpression,
    Roots,
    in_powers,
)
from markov_exact.algebra.closed_forms.expressions import Node as Formula
from markov_exact.algebra.domains import Condition
from markov_exact.algebra.polynomials import Polynomial
from markov_exact.algebra.scalars import Rational
from markov_exact.notation.cases import condition_chains
from markov_exact.notation.decimals import decimal
from markov_exact.notation.layout import Layout
from markov_exact.notation.monomials import Slashed
from markov_exact.notation.names import symbol_name
from markov_exact.notation.printers import PRODUCT, SUM, Form, Printed, TreePrinter
from markov_exact.notation.tree import Call, Negative, Node, Power, Product, Sum

HIGHEST_DEGREE_THAT_SYMPY_SUMS = 3
LONGEST_SIDE = 90  # characters of LaTeX
_RELATIONS = {"==": "Eq({}, {})", "!=": "Ne({}, {})"}  # in SymPy


@dataclass(frozen=True, kw_only=True)
class WithoutLegend(Expression):
    """A sum that calls its roots `letter`, and leaves it to the text to say what they are."""

    letter: str


def write_expression(x: Expression, layout: Layout, form: Form, between: str) -> str:
    """`between` parts the cases in text."""
    printer = layout.printer(form, x)
    name = symbol_name(x.letter) if isinstance(x, WithoutLegend) else x.root_name
    root = x.root_name_in_sympy if form == "plain" else printer.symbol(name)
    builder = _Builder(layout, printer, root, between)
    return builder.write(x) if isinstance(x, WithoutLegend) else builder.with_legend(x)


def decimal_roots(f: Polynomial, form: Form, index: int | None) -> str:
    """`0.5312, -0.1250 ± 0.2210i`: one root, or all with the largest first."""
    roots = complex_roots(f)
    chosen = [z for z in roots if z.imag >= 0] if index is None else [roots[index]]
    texts = []
    for z in sorted(chosen, key=lambda z: (-abs(z), -z.real)):
        either = r"\pm" if form == "latex" else "±"
        sign = either if index is None else "+" if z.imag > 0 else "-"
        real, imaginary = (
            decimal(Rational(*part.as_integer_ratio()), 4, form) for part in (z.real, abs(z.imag))
        )
        texts.append(f"{real} {sign} {imaginary}i" if z.imag else real)
    return (r",\ " if form == "latex" else ", ").join(texts)


@dataclass
class _Builder:
    """Makes the tree of a closed form, and names the roots in it on the way."""

    layout: Layout
    printer: TreePrinter
    root: str
    between: str

    def __post_init__(self) -> None:
        self.form = self.printer.form
        self.named: dict[tuple[Polynomial, int | None], str] = {}

    def write(self, x: Formula) -> str:
        return self.printer.write(self.tree(x))

    def with_legend(self, x: Formula) -> str:
        """x, and then in brackets what the roots in it are."""
        text = self.write(x)
        legends = "; ".join(self.legend(name, *key) for key, name in self.named.items())
        gap = r"\quad " if self.form == "latex" else ""
        return f"{text} {gap}[{legends}]" if legends else text

    def legend(self, name: str, f: Polynomial, index: int | None) -> str:
        self.root, about = name, r"\approx" if self.form == "latex" else "≈"
        near = "" if f.symbols else f" {about} {decimal_roots(f, self.form, index)}"
        words = self.printer.words(": the roots of " if index is None else ": a root of ")
        return name + near + words + self.write(in_powers(f))

    def tree(self, x: Formula) -> Node:
        if not isinstance(x, Expression):
            return self.layout.tree(x)
        if isinstance(x, PiecewiseExpression):
            return self.cases(x)
        if isinstance(x, Roots):
            return self.roots_in_sympy(x) if self.form == "plain" else self.roots(x)
        parts = tuple(map(self.tree, x.parts))
        match x.head:
            case "root":
                return Printed(self.root)
            case "sum":
                first, *rest = (t for p in parts for t in (p.terms if isinstance(p, Sum) else [p]))
                if rest and isinstance(x.parts[0], PiecewiseExpression):
                    first = Printed(self.printer.held(first, PRODUCT))
                return Sum((first, *rest))
            case "product" if x.parts[0] == -1:
                return Negative(_product(parts[1:]))
            case "product":
                return _product(parts)
            case "quotient":
                return self.quotient(*parts)
            case "power":
                return Power(*parts)
        return Call(x.head, parts)

    def quotient(self, numerator: Node, denominator: Node) -> Node:
        """A long fraction is written with a slash, so that lines may break within it."""
        sides = self.printer.print(numerator), self.printer.print(denominator)
        if self.form == "latex" and all(len(side.text) <= LONGEST_SIDE for side in sides):
            return sides[0] / sides[1]
        quotient = Slashed((sides[0].unsigned or sides[0],), sides[1:])
        return Negative(quotient) if sides[0].unsigned else quotient

    def roots(self, x: Roots) -> Node:
        outer = self.root
        self.root = self.named.setdefault((x.polynomial, x.index), outer + "'" * len(self.named))
        inside = self.tree(x.parts[0])
        sign = rf"\sum_{{{self.root}}} " if self.form == "latex" else "Σ "
        self.root = outer
        return Printed(sign + self.printer.write(inside), PRODUCT) if x.index is None else inside

    def roots_in_sympy(self, x: Roots) -> Node:
        f, index = x.polynomial, x.index
        equation = self.write(in_powers(f))
        number = index
        if index is not None and complex_roots(f)[index].imag:
            from markov_exact.algebra.closed_forms.in_sympy import index_in_sympy

            number = index_in_sympy(f, index)
        if number is not None:
            return replace(self, root=f"CRootOf({equation}, {number})").tree(x.parts[0])
        inside = self.write(x.parts[0])
        if index is not None:  # the root is told by where it lies
            a, b, radius = isolating_disc(f, index)
            near = f"Abs({self.root} - ({a}) - ({b})*I) < {radius}"
            inside = f"Piecewise(({inside}, {near}), (0, True))"
        elif f.degree > HIGHEST_DEGREE_THAT_SYMPY_SUMS and not f.symbols:
            # No root is 0. Saying so stops SymPy from expanding the sum once n has a value.
            inside = f"Piecewise(({inside}, Ne({self.root}, 0)))"
        unknown = "" if f.is_rational else f", {self.root}"
        return Printed(f"RootSum({equation}, Lambda({self.root}, {inside}){unknown})")

    def cases(self, x: PiecewiseExpression) -> Node:
        rows = [
            (replace(self).with_legend(part), self.conditions(case))
            for part, case in zip(x.parts, x.conditions, strict=True)
        ]
        return Printed(self.printer.cases(rows, self.between, x.complete), SUM)

    def conditions(self, case: tuple[Condition, ...]) -> str:
        if self.form != "plain":
            return ", ".join(condition_chains(case, self.layout.domain, self.form))
        return " & ".join(
            _RELATIONS.get(relation, f"({{}} {relation} {{}})").format(
                self.write(left), self.write(right)
            )
            for left, relation, right in (condition.sides() for condition in case)
        )


def _product(factors: tuple[Node, ...]) -> Node:
    """a(b/c) is ab/c."""
    *rest, last = factors
    if not isinstance(last, Slashed):
        return Product(factors)
    if rest and isinstance(rest[0], Negative):
        return Negative(_product((rest[0].of, *factors[1:])))
    return Slashed((*rest, *last.numerator), last.denominator)
