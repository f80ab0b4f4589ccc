"""Steps, slips and equations that several topics share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, TypeVar, Unpack, cast

from markov_exact.algebra.entries import INFINITY, Infinity
from markov_exact.algebra.linear import characteristic_polynomial, determinant, inverse
from markov_exact.algebra.matrices import IdentityMinus, Label, Matrix, Vector
from markov_exact.algebra.scalars import ONE, Scalar, symbol, total
from markov_exact.algebra.values import Value
from markov_exact.marking.attempts import has_arithmetic, mapped
from markov_exact.marking.bounds import ANY, DISTRIBUTION, Bounds
from markov_exact.marking.reader import PartReader
from markov_exact.marking.steps import Equality, Options, Slip, Step, answer, given, has_formulas
from markov_exact.marking.vocabulary import ORDINALS
from markov_exact.models.base import symbols_within
from markov_exact.models.chains import Chain, ContinuousChain
from markov_exact.notation.names import GREEK
from markov_exact.questions.equations import Definition, first_step
from markov_exact.questions.question import Result, ask
from markov_exact.solutions.blocks import Maths, Paragraph, say

MAX_ITERATES, MAX_ITERATES_WITH_SYMBOLS, MAX_ITERATES_SHOWN = 200, 5, 20
MAX_STATES_FOR_ROOTS = 6
Iterate = TypeVar("Iterate", bound=Value)
_ENTRIES_TO_ITERATE = 2000


def matrix_step(name: str, M: Matrix, *slips: Slip, **more: Unpack[Options]) -> Step:
    """A square matrix that is read off the model, perhaps by columns."""
    more.setdefault("bounds", DISTRIBUTION)
    return given(name, M, read_by_columns(name, lambda: M.transposed), *slips, **more)


def read_by_columns(name: str, make: Callable[[], Value]) -> Slip:
    words = say("you read {} by columns, so that each step goes backwards", Maths(name))
    return Slip("transposed", words, make)


class Unchecked(Chain):
    """A chain whose rows need not add up to 1, as when they are read as columns."""

    def __post_init__(self, *_: object) -> None:
        pass


def by_columns(result: Result) -> Slip:
    """The same question of Pᵀ, for a quantity that only multiplies and adds."""
    question = result.question
    subject = question.subject.as_a(Chain)
    misread = Unchecked(subject.P.transposed, assumptions=subject.assumptions)
    return read_by_columns("P", lambda: replace(question, model=misread).solve().value)


def column_of(result: Result, quantity: str) -> Slip:
    """The column of a matrix of transition probabilities, where the start's row is due."""
    question = result.question
    args = {name: x for name, x in question.args.items() if name != "start"}
    starts = [s for s, weight in question.args["start"].items() if weight]

    def column() -> Value:
        M, start = ask(question.model, quantity, args).solve().value, question.args["start"]
        assert isinstance(M, Matrix) and isinstance(start, Vector)
        if len(starts) == 1:
            return M.column(starts[0])
        return cast(Matrix, M) @ start if has_arithmetic(M) else None

    return Slip("transposed", say("you read a column where the row of the start is due"), column)


def identity_minus(M: Matrix, gamma: Scalar = ONE) -> Matrix:
    return IdentityMinus(M, gamma).matrix


def inverse_step(name: str, of: str, slips: Iterable[Slip] = (), **more: Unpack[Options]) -> Step:
    A = Maths(of)
    one_by_one = say("you take 1 over each entry of {}, which is not the inverse matrix", A)
    own = (
        Slip("elementwise-inverse", one_by_one, lambda A: A.map(lambda x: 1 / x)),
        Slip("elementwise-inverse", one_by_one, partial(mapped, leaf=reciprocal)),
        Slip("missing-inverse", say("you use {} itself, and never invert it", A), lambda A: A),
        Slip(
            "missing-determinant",
            say("you invert {} but do not divide by its determinant", A),
            lambda A: inverse(A) * determinant(A),
        ),
    )
    more["equations"] = list
    return Step(name, inverse, (of,), chain(own, slips), **more)


def reciprocal(x: Scalar) -> Scalar | Infinity:
    return 1 / x if x else INFINITY


def complement(words: Paragraph, value: Value) -> Slip:
    """1 less each probability."""
    return Slip(
        "complement",
        words,
        lambda *_: mapped(value, lambda x: 1 - x) if has_arithmetic(value) else None,
    )


def fixed_point(equation: str, update: Callable[[Any], Value]) -> Equality:
    return Equality(equation, lambda x: (x, update(x)))


def adds_up(equation: str, total: Scalar = ONE) -> Equality:
    """That a vector, or each row of a matrix, adds up to `total`."""

    def sides(x: Vector | Matrix) -> tuple[Value, Value]:
        if isinstance(x, Matrix):
            return x.row_sums(), Vector.constant(x.labels, total)
        return x.total(), total

    return Equality(equation, sides)


def for_each(keys: Iterable[Label]) -> Callable[[object, PartReader], object]:
    """The shorthand in which one entry or row stands for all."""
    return lambda data, _: dict.fromkeys(keys, data)


def indexed(letter: str, k: int) -> str:
    return f"{letter}_{{{k}}}"


def iterate_steps(
    letter: str,
    first: Value,
    update: Callable[..., Value],
    count: int = MAX_ITERATES_SHOWN,
    needs: tuple[str, ...] = (),
    slips: Sequence[Slip] = (),
    bounds: Bounds = ANY,
    equations: Callable[[], Iterable[Definition]] | None = None,
    in_place: bool = False,
) -> Iterator[Step]:
    """Iterates 0 to `count`. `update` takes the one before, and then the steps that it `needs`."""
    yield given(indexed(letter, 0), first, bounds=bounds)
    for k in range(1, count + 1):
        before = indexed(letter, k - 1)
        yield Step(
            indexed(letter, k),
            update,
            (before, *needs),
            slips,
            bounds=bounds,
            equations=equations,
            source=before * bool(equations),
            in_place=in_place,
        )


def one_step_on(P: Matrix) -> Callable[[], Iterable[Definition]]:
    """The equations of μ ← μP."""
    return lambda: first_step(P.transposed, {}, {})


def with_roots(result: Result, step: Step) -> Step:
    """The step, on the way to which a page may find the eigenvalues of the model's matrix."""
    subject = result.question.subject
    own = symbols_within(result.question.args.get("variable"))
    letters = {GREEK.get(name, name) for name in (*own, *{"lambda"} - result.question.symbols)}

    def polynomial() -> Scalar:
        M = subject.G if isinstance(subject, ContinuousChain) else subject.as_a(Chain).P
        x = symbol(min(own, default="lambda"))
        return total(c * x**k for k, c in enumerate(characteristic_polynomial(M)))

    roots = Step("χ(λ)", polynomial, aliases=tuple(sorted(letters)), has_roots=True)
    is_small = letters and len(subject.states) <= MAX_STATES_FOR_ROOTS
    return replace(step, others=[roots].copy) if is_small else step


def unconverged(
    result: Result,
    method: Paragraph,
    first: Iterate,
    update: Callable[[Iterate], Iterate],
    starts: int = 1,
) -> Iterator[Slip]:
    """The series of iterates, each given as the limit. With many `starts`, each gets fewer."""
    question = result.question
    most = MAX_ITERATES_WITH_SYMBOLS if has_formulas(question) else MAX_ITERATES
    most = min(most, _ENTRIES_TO_ITERATE // (starts * len(question.model.states)))

    def iterate(k: int, before: Iterate) -> Slip | None:
        if k > most or (x := update(before)) == before:
            return None
        which = f"the {ORDINALS[k]} iterate" if k in ORDINALS else f"iterate {k}"
        words = say("you stop at {} of {}, and take it for the limit", which, method)
        return Slip("unconverged", words, lambda *_: x, then=partial(iterate, k + 1, x))

    if slip := iterate(1, first):
        yield slip


def unordered(result: Result) -> Iterator[Step]:
    yield answer(result, order="any")


def sums_along_paths(result: Result) -> Iterator[Step]:
    yield answer(result, by_columns(result))
