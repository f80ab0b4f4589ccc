"""All stationary distributions at once, written with free letters, as in (a, 0, 1 - a)."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import reduce
from operator import add, mul

from markov_exact.algebra.domains import Condition
from markov_exact.algebra.functions import derivative, solved_for, substitute
from markov_exact.algebra.linear import solve
from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, symbol, symbols_of, total
from markov_exact.errors import NotationError, SingularError, UnknownNameError, listed
from markov_exact.marking import layouts
from markov_exact.marking.attempts import Incomplete, Refuted, value_of
from markov_exact.marking.reader import PartReader
from markov_exact.notation.markup import masked, split
from markov_exact.notation.names import GREEK
from markov_exact.notation.relations import conditions_in

MAX_LETTERS = 8
SOME_ONLY = (
    "That is stationary, but other distributions are too. Give one for each closed class, or their "
    "mixture with a free letter."
)
_MIXTURES = re.compile(
    r"(?i)(?:,? *(?:and|or|plus) +)?\b(?:(?:any|all|every|each|their|the|a) +)*"
    r"(?:mixtures?|mix|convex combinations?)(?: +of(?: +(?:these|them|the two))?| +thereof)?\.?"
)
_LETTER = re.compile(rf"(?:[A-Za-z]|{'|'.join(GREEK)})[0-9]?")
_RANGE = re.compile(
    r"[,;]? +(?:where|with|for(?: all| any| every)?)\b"
    r"|(?<=[)\]}])[,;:\s]+(?=[^()\[\]]*(?:[<>≤≥∈=]|\bin\b|\\[lg]e))"
)


def mixture(weights: Sequence[Scalar], distributions: Sequence[Vector]) -> Vector:
    return reduce(add, map(mul, distributions, weights))


def as_extremes(distributions: Sequence[Vector], data: object, reader: PartReader) -> object:
    """The distributions of the closed classes, if a family consists of just their mixtures."""
    if not isinstance(data, str):
        raise NotationError("Give the distributions as a list.")
    if _MIXTURES.search(data):
        return _MIXTURES.sub(" ", data).strip()
    text = reader.headless(layouts.tidied(data))
    start = _RANGE.search(masked(text))
    body, tail = (text[: start.start()], text[start.end() :]) if start else (text, "")
    pi, letters = _family(body, distributions[0], reader)
    conditions = conditions_in(tail.strip(" .")) if tail else []
    for equation in [c for c in conditions if c.relation == "=="]:
        name = max(equation.symbols & letters, default="")
        if not name or (value := solved_for(equation.expression, name)) is None:
            raise NotationError("Write the distribution so that it needs no equation beside it.")
        pi, letters = _at(pi, {name: value}), letters - {name}
        conditions = [c.at({name: value}) for c in conditions]
    weights = [total(pi[s] for s, x in distribution.items() if x) for distribution in distributions]
    _require_stationary(pi, weights, distributions, letters)
    _require_all(weights, sorted(letters), conditions, reader)
    reader.reading.remarks.append(
        f"That was read as a family, with {listed(sorted(letters))} free."
    )
    return list(distributions)


def _family(text: str, like: Vector, reader: PartReader) -> tuple[Vector, frozenset[str]]:
    """The vector, or sum of vectors, and the letters in it that the model lacks."""
    terms = split(text, r"\+")
    are_vectors = all(re.search(r"[(\[{][^()]*[,& ]|\\begin", term) for term in terms)
    if not are_vectors or "," in masked(text):
        terms = [text]
    letters: set[str] = set()
    while len(letters) < MAX_LETTERS:
        try:
            parts = [value_of(reader.read(term, like), like) for term in terms]
        except UnknownNameError as error:
            name = str(error.found)
            if name in letters or not _LETTER.fullmatch(name):
                raise
            letters.add(name)
            reader.entries.define(name, symbol(name))
        except ArithmeticError:
            break
        else:
            vectors = [part for part in parts if isinstance(part, Vector)]
            if letters:
                return sum(vectors[1:], vectors[0]), frozenset(letters)
            break
    raise NotationError("Write the distributions with a free letter, as in (a, 0, 1 - a).")


def _at(pi: Vector, values: dict[str, Scalar]) -> Vector:
    return pi.map(lambda x: substitute(x, values))


def _require_stationary(
    pi: Vector, weights: Sequence[Scalar], distributions: Sequence[Vector], letters: frozenset[str]
) -> None:
    mixed = mixture(weights, distributions)
    if mixed == pi and total(weights) == 1:
        return
    if mixed == pi and len(letters) >= len(distributions):
        raise Incomplete("Say that the weights add up to 1.")
    flaw = "is not stationary" if mixed != pi else "does not add up to 1"
    for k in range(3, 3 + MAX_LETTERS):
        point: dict[str, Scalar] = dict.fromkeys(sorted(letters), Rational(1, k * len(letters)))
        if _at(mixed, point) != _at(pi, point) or substitute(total(weights), point) != 1:
            where = ", ".join(f"{name} = {x}" for name, x in point.items())
            raise Refuted(f"At {where}, your distribution {flaw}.")
    raise NotationError("Write the distributions more simply.")


def _require_all(
    weights: Sequence[Scalar],
    letters: list[str],
    conditions: list[Condition],
    reader: PartReader,
) -> None:
    """The letters must reach the distribution of each closed class, and no negative weight."""
    slopes = Matrix(
        {k: {x: derivative(w, x) for x in letters} for k, w in enumerate(weights[1:])}, letters
    )
    if len(letters) >= len(weights) or any(symbols_of(x) & {*letters} for x in slopes.nonzero()):
        raise NotationError(
            "Write the distributions as a mixture, with one letter for each weight."
        )
    if len(letters) < len(weights) - 1:
        raise Incomplete(SOME_ONLY)
    origin = [substitute(w, dict.fromkeys(letters, ZERO)) for w in weights[1:]]
    square = Matrix(dict(zip(letters, (slopes.row(k) for k in slopes.labels), strict=True)))
    domain = reader.judge.domain
    for k in range(len(weights)):
        aim = Vector((x, ONE * (i + 1 == k) - origin[i]) for i, x in enumerate(letters))
        try:
            corner = {str(name): x for name, x in solve(square, aim).items()}
        except SingularError:
            raise Incomplete(SOME_ONLY) from None
        if any(
            not domain.signs((own := c.at(corner)).expression) <= own.allowed for c in conditions
        ):
            raise Incomplete(SOME_ONLY)
    stated = domain.assuming(conditions)
    if any(c.symbols for c in conditions) and any(-1 in stated.signs(w) for w in weights):
        raise NotationError("In that range a probability may be negative; bound the letters.")
