"""Expression trees as a teacher writes them: 2/5 + (1/2)(1/4)ⁿ."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import pairwise

from markov_exact.algebra.closed_forms.balls import complex_roots
from markov_exact.algebra.closed_forms.expressions import (
    ROOT,
    Cases,
    Expression,
    Node,
    Roots,
    in_powers,
)
from markov_exact.algebra.domains import Condition
from markov_exact.algebra.polynomials import Polynomial
from markov_exact.algebra.scalars import Rational, Scalar
from markov_exact.notation.labels import name_latex, name_text, superscript
from markov_exact.notation.names import symbol_name
from markov_exact.notation.printing import Form, Printer, write_closed_form
from markov_exact.notation.spelling import signed_sum

HIGHEST_DEGREE_THAT_SYMPY_SUMS = 3
LONGEST_SIDE = 90  # characters of LaTeX
_FUNCTIONS = {
    "text": {"log": "ln", "acos": "arccos", "re": "Re", "im": "Im", "KroneckerDelta": "δ"},
    "latex": {
        "log": r"\ln",
        "cos": r"\cos",
        "sin": r"\sin",
        "acos": r"\arccos",
        "re": r"\operatorname{Re}",
        "im": r"\operatorname{Im}",
    },
    "plain": {},
}


@dataclass(frozen=True, kw_only=True)
class WithoutLegend(Expression):
    """A sum that calls its roots `letter`, and leaves it to the text to say what they are."""

    letter: str


@write_closed_form.register
def _write(x: Expression, printer: Printer, form: Form) -> str:
    name = symbol_name(x.letter) if isinstance(x, WithoutLegend) else x.root_name
    root = {"text": name_text(name), "latex": name_latex(name), "plain": x.root_name_in_sympy}
    writer = _Writer(printer, form, root[form], x)
    return writer.write(x) if isinstance(x, WithoutLegend) else writer.whole(x)


def decimal_roots(f: Polynomial, form: Form, index: int | None = None) -> str:
    """`0.5312, -0.1250 ± 0.2210i`: one root, or all with the largest first."""
    roots = complex_roots(f)
    chosen = [z for z in roots if z.imag >= 0] if index is None else [roots[index]]
    texts = []
    for z in sorted(chosen, key=lambda z: (-abs(z), -z.real)):
        either = r"\pm" if form == "latex" else "±"
        sign = either if index is None else "+" if z.imag > 0 else "-"
        real, imaginary = (
            Printer().decimal(Rational(*part.as_integer_ratio()), 4, form)
            for part in (z.real, abs(z.imag))
        )
        texts.append(f"{real} {sign} {imaginary}i" if z.imag else real)
    return (r",\ " if form == "latex" else ", ").join(texts)


@dataclass
class _Writer:
    printer: Printer
    form: Form
    root: str
    top: Expression  # all that is being written

    def __post_init__(self) -> None:
        self.named: dict[tuple[Polynomial, int | None], str] = {}

    @property
    def is_latex(self) -> bool:
        return self.form == "latex"

    def words(self, words: str) -> str:
        return rf"\text{{{words}}}" if self.is_latex else words

    def whole(self, x: Node) -> str:
        """x, and then in brackets what the roots in it are."""
        text = self.write(x)
        legends = "; ".join(self.legend(name, *key) for key, name in self.named.items())
        gap = r"\quad " if self.is_latex else ""
        return f"{text} {gap}[{legends}]" if legends else text

    def legend(self, name: str, f: Polynomial, index: int | None) -> str:
        self.root, about = name, r"\approx" if self.is_latex else "≈"
        near = "" if f.symbols else f" {about} {decimal_roots(f, self.form, index)}"
        words = self.words(": the roots of " if index is None else ": a root of ")
        return name + near + words + self.write(in_powers(f))

    def write(self, x: Node) -> str:
        if not isinstance(x, Expression):
            return self.printer.write(x, self.form)
        if isinstance(x, Cases):
            return self.cases(x)
        if isinstance(x, Roots):
            return self.roots(x)
        match x.head:
            case "root":
                return self.root
            case "sum":
                return self.sum(x.parts)
            case "product":
                return self.product(x.parts)
            case "quotient" if self.is_stacked(x):
                return r"\frac{{{}}}{{{}}}".format(*map(self.write, x.parts))
            case "quotient":
                return f"{self.factor(x.parts[0])}/{self.divisor(x.parts[1])}"
            case "power":
                return self.power(*x.parts)
        return self.call(x)

    def sum(self, terms: tuple[Node, ...]) -> str:
        if not terms[1:]:
            return self.write(terms[0])
        return signed_sum(self.fenced(x) if isinstance(x, Cases) else self.write(x) for x in terms)

    def product(self, factors: tuple[Node, ...]) -> str:
        first, *rest = factors
        if not rest:
            return self.factor(first)
        if not isinstance(first, Expression) and self.is_negative(first):
            return "-" + self.product((*rest,) if first == -1 else (-first, *rest))
        pieces = [self.factor(x) for x in factors]
        if isinstance(last := factors[-1], Expression) and last.head == "quotient":
            pieces[-1] = self.write(last)  # a(b/c) is ab/c
        if self.form == "plain":
            return "*".join(pieces)
        text = pieces[0]
        for before, piece in pairwise(pieces):
            if piece[0].isdigit() or piece.startswith(r"\frac"):
                text += r" \cdot " if self.is_latex else "·"
            elif self.is_latex or (
                piece[0].isalpha() and not before.isdigit() and before[-1] != ")"
            ):
                text += " "
            elif piece[0] == "(" and _is_open_ended(before):
                text += "·"
            text += piece
        return text

    def is_stacked(self, x: Expression) -> bool:
        """A long fraction is written with a slash, so that lines may break within it."""
        return self.is_latex and all(len(self.write(part)) <= LONGEST_SIDE for part in x.parts)

    def is_negative(self, x: Scalar) -> bool:
        return self.printer.shape(x).lead.coefficient < 0

    def factor(self, x: Node) -> str:
        """x as it may stand in a product."""
        if isinstance(x, Roots) and x.index is not None and x.parts[0] != ROOT:
            return self.fenced(x) if self.form == "plain" else self.write(x)
        if isinstance(x, Expression):
            loose = x.head in ("sum", "cases") or (x.head == "quotient" and not self.is_stacked(x))
            return self.fenced(x) if loose else self.write(x)
        if isinstance(x, Rational) and x.q == 1:
            return self.write(x)
        shape = self.printer.shape(x)
        is_fraction = self.printer.spelling("plain", x).sides(shape)[1] and not self.is_latex
        return self.fenced(x) if shape.is_sum or is_fraction else self.write(x)

    def divisor(self, x: Node) -> str:
        is_call = isinstance(x, Expression) and x.head in ("log", "sqrt", "power")
        return self.write(x) if is_call else self.atom(x)

    def atom(self, x: Node) -> str:
        """x as it may stand under an exponent."""
        text = self.write(x)
        alone = text.isdigit() or text.lstrip("\\").isidentifier()
        if isinstance(x, Expression):
            is_bare = x == ROOT or (alone and isinstance(x, Roots))
        else:
            is_bare = alone and self.printer.write(x, "plain").isalnum()
        return text if is_bare else self.in_brackets(text)

    def fenced(self, x: Node) -> str:
        return self.in_brackets(self.write(x))

    def in_brackets(self, text: str) -> str:
        if self.is_latex and r"\begin" in text:
            return rf"\left({text}\right)"
        # Unlike \left and \right, these let a line break inside.
        return rf"\Bigl({text}\Bigr)" if self.is_latex and r"\frac" in text else f"({text})"

    def power(self, base: Node, exponent: Node) -> str:
        if self.form == "plain":
            return f"{self.atom(base)}**{self.atom(exponent)}"
        above = self.write(exponent)
        if self.is_latex:
            return f"{self.atom(base)}^{{{above}}}"
        raised = superscript(above.replace(" ", ""))
        return self.atom(base) + (superscript(above) if "^" in raised else raised)

    def call(self, x: Expression) -> str:
        inside = ", ".join(map(self.write, x.parts))
        if self.is_latex and x.head == "exp":
            return self.printer.spelling("latex", self.top).exp(inside)
        if self.is_latex and x.head in ("sqrt", "KroneckerDelta"):
            start = r"\sqrt" if x.head == "sqrt" else r"\delta_"
            return f"{start}{{{inside}}}"
        if self.form != "plain" and x.head == "Abs":
            return f"|{inside}|"
        if self.form == "text" and x.head == "sqrt":
            return "√" + self.atom(x.parts[0])
        name = _FUNCTIONS[self.form].get(x.head, x.head)
        return name + (self.fenced(x.parts[0]) if self.is_latex else f"({inside})")

    def roots(self, x: Roots) -> str:
        f, summand = x.polynomial, x.parts[0]
        if self.form == "plain":
            return self.roots_in_sympy(f, x.index, summand)
        outer = self.root
        self.root = self.named.setdefault((f, x.index), outer + "'" * len(self.named))
        inside = self.write(summand)
        sign = rf"\sum_{{{self.root}}} " if self.is_latex else "Σ "
        self.root = outer
        return inside if x.index is not None else sign + inside

    def roots_in_sympy(self, f: Polynomial, index: int | None, part: Node) -> str:
        equation = self.write(in_powers(f))
        if index is not None:
            if complex_roots(f)[index].imag:
                from markov_exact.algebra.closed_forms.in_sympy import index_in_sympy

                index = index_in_sympy(f, index)
            return replace(self, root=f"CRootOf({equation}, {index})").write(part)
        inside = self.write(part)
        if f.degree > HIGHEST_DEGREE_THAT_SYMPY_SUMS and not f.symbols:
            # No root is 0. Saying so stops SymPy from expanding the sum once n has a value.
            inside = f"Piecewise(({inside}, Ne({self.root}, 0)))"
        unknown = "" if f.is_rational else f", {self.root}"
        return f"RootSum({equation}, Lambda({self.root}, {inside}){unknown})"

    def cases(self, x: Cases) -> str:
        rows = [
            (self.alone(part), self.conditions(case))
            for part, case in zip(x.parts, x.conditions, strict=True)
        ]
        return self.printer.cases(rows, self.form, complete=x.complete)

    def alone(self, x: Node) -> str:
        return replace(self).whole(x)

    def conditions(self, case: tuple[Condition, ...]) -> str:
        if self.form != "plain":
            return ", ".join(self.printer.condition_chains(case, self.form))
        return " & ".join(
            f"{'Eq' if relation == '==' else 'Ne'}({self.write(left)}, {self.write(right)})"
            for left, relation, right in (condition.sides() for condition in case)
        )


def _is_open_ended(factor: str) -> bool:
    """Whether a bracket after this factor could be read as a part of it."""
    is_fenced = factor[0] + factor[-1] == "()" and ")^" not in factor
    return not is_fenced and ("√" in factor or "^" in factor or factor[-1].isalpha())
