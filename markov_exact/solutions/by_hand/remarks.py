"""What is said along the way, and what is too long to say."""

from __future__ import annotations

from collections.abc import Iterable

from markov_exact.algebra.domains import Condition, Domain
from markov_exact.algebra.entries import Entry
from markov_exact.algebra.scalars import RationalFunction, Scalar, numerator, symbols_of, term_count
from markov_exact.notation.printing import show
from markov_exact.notation.tree import Node, Product, Sum
from markov_exact.solutions.blocks import Conditions, Paragraph, say
from markov_exact.solutions.expressions import Name, value_of

MAX_TERMS = 24
MAX_TERMS_WRITTEN = 13


def is_short(entries: Iterable[Entry], characters: int = 60) -> bool:
    """Whether a person would copy each of these from line to line."""
    return not any(
        (isinstance(x, RationalFunction) and term_count(x) > MAX_TERMS) or len(show(x)) > characters
        for x in entries
    )


def nonzero(divisor: Scalar, domain: Domain) -> Paragraph:
    """The clause that follows a divisor and says why it is not 0; empty for a number."""
    symbols = symbols_of(divisor)
    if not symbols:
        return say("")
    signs = domain.signs(divisor)
    if 0 in signs:
        return say(", which needs {}", Conditions((Condition(numerator(divisor), "!="),)))
    quality = "positive" if signs == {1} else "negative" if signs == {-1} else "not 0"
    reasons = tuple(c for c in domain.conditions if c.symbols & symbols)
    if not 0 < len(reasons) <= 4:
        return say(f", which is {quality}")
    return say(f", which is {quality} for {{}}", Conditions(reasons))


def shortened(e: Node) -> Node:
    """A long sum or product has dots in its middle."""
    if isinstance(e, Sum | Product) and len(e.parts) > MAX_TERMS_WRITTEN:
        e = type(e)((*e.parts[:3], Name("⋯", value_of(type(e)(e.parts[3:-1]))), e.parts[-1]))
    return e.map(shortened)
