"""The one grammar of formulas, and the rules for factors that stand side by side."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from markov_exact.algebra.scalars import Rational
from markov_exact.errors import NotationError
from markov_exact.notation.complaints import ambiguous, quoted, unreadable
from markov_exact.notation.names import GREEK
from markov_exact.notation.normalizing import ARITY
from markov_exact.notation.numerals import NUMERAL
from markov_exact.notation.tokens import EULER, FRACTION, ROOT, TIMES
from markov_exact.notation.tree import (
    Call,
    Negative,
    Node,
    Number,
    Power,
    Product,
    Sum,
    Symbol,
    nodes,
    numeral,
)

KEYWORDS = ("if", "else", "and", "or", "not", "in", "to")
GRAMMAR = rf"""
?sum: term | term (SIGN term)+
?term: product | SIGN term                  -> signed
?product: factor | factor (factor | OPERATOR operand)+
?operand: factor | SIGN operand             -> signed
?factor: base | base _POWER operand         -> power
?base: atom | atom FACTORIAL                -> factorial
?atom: NUMBER                               -> number
     | NAME                                 -> name
     | CONSTANT                             -> constant
     | OPEN start CLOSE                     -> bracket
     | FUNCTION atom                        -> call
     | several
     | FRACTION atom atom                   -> fraction
     | ROOT atom atom                       -> root

SIGN: /[-+]/
OPERATOR: /\*(?!\*)|\//
_POWER: /\^|\*\*/
FACTORIAL: /!(?!=)/
OPEN: /[(\[{{]/
CLOSE: /[)\]}}]/
FRACTION: "{FRACTION}"
ROOT: "{ROOT}"
NUMBER: /{NUMERAL}/
CONSTANT.2: /{TIMES}?[π∞{EULER}]/
FUNCTION.2: /√|{TIMES}({"|".join(ARITY)})\b/
NAME: /{TIMES}\w+/
%ignore /\s+/
"""
FORMULA = """
?start: sum
several: FUNCTION OPEN sum ("," sum)+ CLOSE -> call
"""
# A rule of a model is a formula that may also compare, choose and look up.
RULE = rf"""
?start: any | any _IF any _ELSE start       -> conditional
?any: all | all (_OR all)+
?all: test | test (_AND test)+
?test: sum | _NOT test                      -> denial
     | sum (RELATION sum)+                  -> comparison
     | sum [NOT] _IN sum [_TO sum]          -> member
several: OPEN start ("," start)+ CLOSE      -> items
     | TABLE atom                           -> lookup

RELATION: /[<>=!]=|[<>=]/
TABLE.3: /{TIMES}{TIMES}\w+/
NOT.4: /{TIMES}not(?= *{TIMES}in\b)/
""" + "".join(f"_{word.upper()}.3: /{TIMES}{word}\\b/\n" for word in KEYWORDS)
_RELATIONS = {"=": "Eq", "==": "Eq", "!=": "Ne", "<": "Lt", "<=": "Le", ">": "Gt", ">=": "Ge"}
# How a piece was typed; "power" is that of a bare number, as in 2^n.
Form = Literal["", "number", "name", "bracket", "fraction", "signed", "power"]
_CONSTANTS = {"π": Call("pi"), "∞": Call("oo"), EULER: Call("E")}
_ONE, _HALF = Number(Rational(1)), Number(Rational(1, 2))


class GrammarError(NotationError):
    """Text that the grammar does not derive."""


def parse_words(text: str, typed: str, dialect: str = FORMULA) -> Node:
    """The tree of `text`, which is `typed` with canonical words."""
    try:
        piece: Parsed = _parser(dialect).parse(text)  # type: ignore[assignment]
    except _Unclear as unclear:
        raise unclear.error(text) from None
    except (UnexpectedToken, UnexpectedCharacters) as error:
        found = error.char if isinstance(error, UnexpectedCharacters) else str(error.token)
        reason = f"{quoted(found)} is out of place" if found else "it stops too soon"
        if sum(map(text.count, "([{")) != sum(map(text.count, ")]}")):
            reason = "its brackets do not pair up"
        message = f"Cannot read {quoted(typed)}: {reason}; write a formula such as 1/3 or 1 - p."
        raise GrammarError(message, found=typed) from None
    return piece.node


@cache
def _parser(dialect: str) -> Lark:
    builder = _RuleBuilder() if dialect == RULE else _Builder()
    return Lark(GRAMMAR + dialect, parser="lalr", lexer="basic", transformer=builder)


class Parsed(NamedTuple):
    """A tree, its place in the text and the form in which it was typed."""

    node: Node
    start: int
    end: int
    form: Form = ""
    tail: Parsed | None = None  # an exponent or argument that no bracket closes


@dataclass
class _Unclear(Exception):
    """The text from `start` to `end` is refused: for a `reason`, or as `tail` may run on."""

    start: int
    end: int
    reason: str = ""
    tail: Parsed | None = None

    def error(self, text: str) -> NotationError:
        whole = text[self.start : self.end]
        if self.tail is None:
            return unreadable(whole, self.reason)
        head, rest = text[self.start : self.tail.end], text[self.tail.end : self.end]
        rest = rest.strip(" " + TIMES)
        stopping = f"({head}){'' if rest[0] in '^*' else '*'}{rest}"
        running = (
            f"{text[self.start : self.tail.start].rstrip()}({text[self.tail.start : self.end]})"
        )
        return ambiguous(whole, stopping, running)


def _leaf(node: Node, token: Token, form: Form) -> Parsed:
    return Parsed(node, _start(token), _start(token) + len(token), form)


def _start(token: Token) -> int:
    return token.start_pos or 0


class _Builder(Transformer[Token, Parsed]):
    """One method for each rule. Lark calls them as it parses, so nothing recurses."""

    def number(self, parts: tuple[Token]) -> Parsed:
        return _leaf(numeral(str(parts[0])), parts[0], "number")

    def name(self, parts: tuple[Token]) -> Parsed:
        return _leaf(Symbol(parts[0][1:]), parts[0], "name")

    def constant(self, parts: tuple[Token]) -> Parsed:
        return _leaf(_CONSTANTS[parts[0][-1]], parts[0], "name")

    def bracket(self, parts: tuple[Token, Parsed, Token]) -> Parsed:
        opening, inside, closing = parts
        start, end = _start(opening), _start(closing) + 1
        if opening + closing not in ("()", "[]", "{}"):
            raise _Unclear(start, end, "its brackets do not pair up")
        return Parsed(inside.node, start, end, "bracket")

    def signed(self, parts: tuple[Token, Parsed]) -> Parsed:
        sign, piece = parts
        node = Negative(piece.node) if sign == "-" else piece.node
        return Parsed(node, _start(sign), piece.end, "signed", piece.tail)

    def sum(self, parts: list[Parsed]) -> Parsed:
        signs = ["+", *map(str, parts[1::2])]
        terms = zip(signs, parts[::2], strict=True)
        node = Sum(tuple(Negative(t.node) if sign == "-" else t.node for sign, t in terms))
        return Parsed(node, parts[0].start, parts[-1].end)

    def fraction(self, parts: tuple[Token, Parsed, Parsed]) -> Parsed:
        token, numerator, denominator = parts
        node = Product((numerator.node,), (denominator.node,))
        return Parsed(node, _start(token), denominator.end, "fraction")

    def root(self, parts: tuple[Token, Parsed, Parsed]) -> Parsed:
        token, order, under = parts
        return Parsed(Power(under.node, Product((_ONE,), (order.node,))), _start(token), under.end)

    def power(self, parts: tuple[Parsed, Parsed]) -> Parsed:
        base, exponent = parts
        if base.tail and isinstance(base.node, Call):  # ln 2^n
            raise _Unclear(base.start, exponent.end, tail=base.tail)
        tail = None if exponent.form == "bracket" else exponent
        form: Form = "name" if base.form == "name" else "power" if base.form == "number" else ""
        return Parsed(Power(base.node, exponent.node), base.start, exponent.end, form, tail)

    def factorial(self, parts: tuple[Parsed, Token]) -> Parsed:
        n, mark = parts
        return Parsed(Call("factorial", (n.node,)), n.start, _start(mark) + 1, "name")

    def call(self, parts: list[Token | Parsed]) -> Parsed:
        token, last = parts[0], parts[-1]
        assert isinstance(token, Token)
        function = "sqrt" if token == "√" else token[1:]
        arguments = tuple(part.node for part in parts if isinstance(part, Parsed))
        start, end = _start(token), last.end if isinstance(last, Parsed) else _start(last) + 1
        if (due := ARITY[function]) not in (None, len(arguments)):
            raise _Unclear(start, end, f"{function} takes {due} argument{'s' * (due != 1)}")
        node = Power(arguments[0], _HALF) if function == "sqrt" else Call(function, arguments)
        bare = isinstance(last, Parsed) and last.form != "bracket"
        return Parsed(node, start, end, tail=last if isinstance(last, Parsed) and bare else None)

    def product(self, parts: list[Token | Parsed]) -> Parsed:
        factors: list[tuple[str, Parsed]] = []  # each with the operator before it, if any
        operator = "*"
        for part in parts:
            if isinstance(part, Parsed):
                factors.append((operator, part))
            operator = "" if isinstance(part, Parsed) else str(part)
        start, end = factors[0][1].start, factors[-1][1].end
        factors = _with_mixed_number(factors)
        for i, (operator, right) in enumerate(factors):
            if not operator:
                before, left = factors[i - 1]
                if before == "/" and right.form != "number":
                    last = next((j for j in range(i, len(factors)) if factors[j][0]), 0) - 1
                    raise _Unclear(start, factors[last][1].end, tail=left)
                _require_one_reading(left, right)
        numerator = tuple(piece.node for operator, piece in factors if operator != "/")
        denominator = tuple(piece.node for operator, piece in factors if operator == "/")
        return Parsed(
            Product(numerator, denominator) if len(factors) > 1 else numerator[0], start, end
        )


class _RuleBuilder(_Builder):
    """Logic becomes calls: If, Or, And, Not, Eq to Ge, Chain, In, Between, Tuple and Lookup."""

    def conditional(self, parts: list[Parsed]) -> Parsed:
        return _joined("If", parts)

    def any(self, parts: list[Parsed]) -> Parsed:
        return _joined("Or", parts)

    def all(self, parts: list[Parsed]) -> Parsed:
        return _joined("And", parts)

    def denial(self, parts: list[Parsed]) -> Parsed:
        return _joined("Not", parts)

    def comparison(self, parts: list[Parsed]) -> Parsed:
        links = [
            _joined(_RELATIONS[str(parts[k])], [parts[k - 1], parts[k + 1]])
            for k in range(1, len(parts), 2)
        ]
        return _joined("Chain", links) if links[1:] else links[0]

    def member(self, parts: tuple[Parsed, Token | None, Parsed, Parsed | None]) -> Parsed:
        item, denied, among, last = parts
        if last:
            found = _joined("Between", [item, among, last])
        else:
            options = _spread(among)
            # The list [(1, 2)] has one pair, although its brackets left no trace.
            if _spread(item) != [item] and _spread(options[0]) == options[:1]:
                options = [among]
            found = _joined("In", [item, *options])
        return _joined("Not", [found]) if denied else found

    def items(self, parts: list[Parsed]) -> Parsed:
        opening, *inside, closing = parts
        assert isinstance(opening, Token) and isinstance(closing, Token)
        return self.bracket((opening, _joined("Tuple", inside), closing))

    def call(self, parts: list[Token | Parsed]) -> Parsed:
        token, last = parts
        assert isinstance(last, Parsed)
        return super().call([token, *_spread(last)])

    def lookup(self, parts: tuple[Token, Parsed]) -> Parsed:
        token, keys = parts
        return _joined("Lookup", [_leaf(Symbol(token[2:]), token, "name"), *_spread(keys)])


def _joined(function: str, parts: list[Parsed]) -> Parsed:
    return Parsed(Call(function, tuple(part.node for part in parts)), parts[0].start, parts[-1].end)


def _spread(piece: Parsed) -> list[Parsed]:
    """The items of a list in brackets; any other piece alone."""
    match piece.node:
        case Call("Tuple", items):
            return [piece._replace(node=item) for item in items]
    return [piece]


def _with_mixed_number(factors: list[tuple[str, Parsed]]) -> list[tuple[str, Parsed]]:
    """Join an integer and a proper fraction at the front: 1 1/2 and 1½ are 3/2."""
    match factors:
        case [(_, integer), ("", Parsed(fraction, form="fraction") as last), *rest]:
            tail = None
        case [
            (_, integer),
            ("", Parsed(numerator, form="number")),
            ("/", Parsed(form="number") as last),
            *rest,
        ]:
            fraction, tail = Product((numerator,), (last.node,)), last
        case _:
            return factors
    match integer, fraction:
        case Parsed(Number(n, None), form="number"), Product(
            (Number(a, None),), (Number(b, None),)
        ):
            if n and 0 < a < b:
                mixed = Parsed(Sum((integer.node, fraction)), integer.start, last.end, tail=tail)
                return [("*", mixed), *rest]
    return factors


def _require_one_reading(left: Parsed, right: Parsed) -> None:
    """Refuse two factors side by side, unless they can only be a product."""
    if right.form == "number" or (left.form == "number" and right.form == "power" and right.tail):
        raise _Unclear(left.start, right.end, "an operator such as * is missing before a number")
    match left, right:
        case Parsed(Symbol(name), form="name"), Parsed(
            Number() | Negative(Number()), form="bracket"
        ):
            if len(name.rstrip("0123456789")) > 1 and name not in GREEK and left.end == right.start:
                raise _Unclear(left.start, right.end, f"there is no function '{name}'")
    if left.tail is None or (isinstance(right.node, Call) and right.node.arguments):
        return
    touching = right.start == left.end and right.form == "name"
    if isinstance(left.node, Call | Sum) or (touching and _may_run_on(left)):
        raise _Unclear(left.start, right.end, tail=left.tail)


def _may_run_on(piece: Parsed) -> bool:
    """Everyone reads p^2q as p²q, but e^2t, 2^2n, p^-1q and √2p have two readings."""
    if not isinstance(piece.node, Power) or (piece.tail and piece.tail.form == "signed"):
        return True
    base = piece.node.base
    return (
        piece.node.exponent is _HALF
        or base == Symbol("e")
        or not any(isinstance(node, Symbol) for node in nodes(base))
    )
