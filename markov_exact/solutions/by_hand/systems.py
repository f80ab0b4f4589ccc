"""Systems of the form x = b + M x: how to state them, which route to take, and the check."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from markov_exact.algebra.domains import Domain
from markov_exact.algebra.functions import substitute
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Formula, Scalar, symbol, symbols_of
from markov_exact.solutions.blocks import Block, Equation, equation, equations, say
from markov_exact.solutions.by_hand.elimination import elimination
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.substitution import plan, substitution
from markov_exact.solutions.expressions import Decimal, Expr, Name, Num, combination, rewritten

MOST_EQUATIONS = 60
EQUATIONS_OF_A_LARGER_SYSTEM = 8


def stated(lines: Sequence[Equation], count: int | None = None) -> Iterator[Block]:
    """The equations; of a very large system, the first few. `count` is how many there are."""
    count = len(lines) if count is None else count
    if count <= MOST_EQUATIONS:
        yield equations(lines)
    else:
        yield equations(lines[:EQUATIONS_OF_A_LARGER_SYSTEM])
        yield say("and {} more of the same form.", count - EQUATIONS_OF_A_LARGER_SYSTEM)


def is_thin(M: Matrix) -> bool:
    """Whether substitution beats row operations: few unknowns, few links, or symbols."""
    links = sum(t != s for s, row in M.rows() for t in row)
    has_symbols = any(isinstance(x, Formula) for x in M.nonzero())
    return links <= max(2 * len(M.labels) - 2, 2) or has_symbols


def solving(x: Name, M: Matrix, b: Vector, domain: Domain, *, full: bool = True) -> Iterator[Block]:
    """The working for x = b + M x, on the route that a person would take.

    `x.known` holds the solution. The equations must have been stated already.
    """
    rounds = plan(M, b) if full else None
    steps = None
    if full and not (rounds and is_thin(M)):
        steps = by_rows(x, Matrix.identity(M.labels) - M, b, domain)
    if steps:
        yield say("Move the unknowns to the left.")
        yield from steps
    elif rounds:
        yield from substitution(x, rounds, domain)
    elif len(M.labels) > 1:
        yield say("Solving these {} linear equations by elimination gives the result.", len(b))


def by_rows(x: Name, A: Matrix, b: Vector, domain: Domain) -> list[Block] | None:
    """Row reduction of A x = b, or None where it is too much for paper."""
    X = Matrix({t: {0: x.known[t]} for t in A.columns}, [0])
    steps = elimination(A, Matrix({s: {0: y} for s, y in b.items()}, [0]), X, domain)
    order = [x.at(t) for t in A.columns]
    return steps and [say("With columns for {}, reduce the augmented matrix:", order), *steps]


def checking(x: Name, sides: Mapping[Label, Expr], domain: Domain) -> Iterator[Block]:
    """Put the solution into a few right sides, each of which should give its x(label).

    Long formulas are checked at one point, and long fractions in decimals.
    """
    chosen = dict(list(sides.items())[: 3 if len(sides) <= 3 else 1])
    numbers: list[Scalar] = [x.known[s] for s in chosen]

    def collect(leaf: Expr) -> Expr:
        numbers.append(leaf.value())
        return leaf

    for side in chosen.values():
        rewritten(side, collect)
    point, where = {}, say("")
    symbols = sorted({name for y in numbers for name in symbols_of(y)})
    if symbols and not is_short(numbers, 28):
        for sample in domain.samples(1, symbols):
            point = {name: sample[name] for name in symbols}
            pairs = [say("{} $=$ {}", symbol(name), y) for name, y in point.items()]
            where = say(", at {}", pairs)
    numbers = [substitute(y, point) for y in numbers]
    is_rounded = not is_short(numbers, 16) and not any(map(symbols_of, numbers))

    def number(leaf: Expr) -> Expr:
        kind = Decimal if is_rounded and isinstance(leaf, Name) else Num
        return kind(substitute(leaf.value(), point))

    which = "equations" if len(chosen) > 1 else "equation"
    yield say(f"Put the result into the {which} for {{}}{{}}:", [x.at(s) for s in chosen], where)
    yield equations(
        equation(
            rewritten(side, number),
            number(x.at(s)),
            Name(x.letter, substitute(x.known[s], point), (*x.args, s)),
            relation="≈" if is_rounded else "=",
        )
        for s, side in chosen.items()
    )


def right_sides(x: Name, M: Matrix, b: Mapping[Label, Scalar]) -> dict[Label, Expr]:
    """b(s) + Σ M(s, t) x(t) for each s of b, in the order of the columns."""
    place = {t: i for i, t in enumerate(M.columns)}
    return {
        s: combination(dict(sorted(M.row(s).items(), key=lambda item: place[item[0]])), x.at, y)
        for s, y in b.items()
    }
