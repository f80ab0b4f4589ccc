"""What stands in front of a value: `k =`, `V_2(a) =`, `P(X_2 = 0 | X_0 = 1) =`, `mean time:`.

A head is never just dropped. It must be a name, with no arithmetic around it, and each state,
number and telling word in it must belong to what was asked.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import Place, Value, parts_of
from markov_exact.errors import NotationError, QuestionError
from markov_exact.marking.attempts import columns_of, part_at
from markov_exact.marking.layouts import is_head, opened
from markov_exact.marking.naming import Index, index_of, place_text
from markov_exact.marking.vocabulary import AT_ZERO, CHANGING, NUMBERS, TELLING, own_words
from markov_exact.models.outcomes import resting_states
from markov_exact.notation.complaints import quoted
from markov_exact.notation.markup import masked, split
from markov_exact.notation.names import GREEK
from markov_exact.notation.normalizing import normalized
from markov_exact.questions.question import Question

LONGEST = 500
_WORDED = re.compile(
    r"(?i)(?:(?:start(?:ing)? +)?(?:row|from|in|at|for|if|when) +(?:state +)?|state +)(.+)"
)
_EVENT = re.compile(r"\bX(?:_?\{?(\w+)\}?|\((\w+)\))? *= *(\([^()]*\)|[^|,()\[\]]+)")
_SUBSCRIPT = re.compile(r"_(\{#*\}|\(#*\)|-?[^\W_]+)")
_SUPERSCRIPT = re.compile(r"\^ *(\{[^{}]*\}|\([^()]*\)|-?\w+|\*)")
_PAIR = re.compile(r"[_(\[]\{?(?:(\w+) ?[,→] ?(\w+)|(\w)(\w))(?!\w)")
_TOKEN = re.compile(r"\(-?\d+, ?-?\d+\)|(?<=[_({\[])-\d+|\d+(?:[./]\d+)?|[^\W\d_]+")
_COUNT = re.compile(rf"(?i)(?<!\S)(?:[0-9]+|{'|'.join(NUMBERS)}) +[a-z]{{2,}}")
_DUMMIES = frozenset("aijknstx")  # which may stand for any state, action or time
_BEFORE = re.compile(r"(?:before +|< *[TτH]_\{?)(\w+)")
_CALCULATION = re.compile(r"\\?(?:gcd|hcf) ?\\?[({]")  # of a period
_LETTER = re.compile(rf"(?:{'|'.join(GREEK)}|[^\W\d_]) ?(.+)")


class Mislabelled(NotationError):
    """A value under a name that is not that of what was asked."""


def plain_head(head: str) -> str:
    r"""A head in Unicode, without fonts or accents.

    >>> plain_head(r"\mathbb{E}_0[\tau \mid X_0 = \text{sun}]"), plain_head("V₂²")
    ('E_0[τ | X_0 = sun]', 'V_{2}^{2}')
    """
    text = re.sub(r"\\(?:math\w+|hat|bar|vec|tilde|underline) *\{(\\?\w+)\}", r"\1", head)
    text = re.sub(r"(?<![_^])\\text\w* *\{([^{}]*)\}", r"\1", text).replace("\\mid", "|")
    text = re.sub(r"\\star\b|[⋆★]", "*", text).replace("\\to", "→")
    text = normalized(text.replace("∣", "|"))
    return re.sub(r"\\(?:var)?([A-Za-z]+)", lambda m: GREEK.get(m[1], m[1]), text)


def place_of(key: object, rows: Index, columns: Index | None) -> Place:
    """The row, or the row and column, that a key names; empty if it names neither."""
    if found := rows.find(key):
        return found
    if isinstance(key, tuple) and len(key) == 2 and columns:
        return _both(key[0], key[1], rows, columns)
    is_text = isinstance(key, str) and len(key) < LONGEST
    return _located(str(key), rows, columns)[0] if is_text else ()


def _located(key: str, rows: Index, columns: Index | None) -> tuple[Place, str]:
    """The place, and the part of the key that names it."""
    found: list[tuple[Place, str]] = []
    for own in dict.fromkeys((key.strip(), plain_head(key))):
        if events := _EVENT.findall(own):
            names = [name for *time, name in sorted(events, key=lambda e: "0" not in e[:2])]
            is_step = columns and len(names) == 2
            both = _both(names[0], names[1], rows, columns) if is_step and columns else ()
            found.append((both or rows.find(names[-1]), ""))
        for text, may_be_short in _arguments(own):
            single = rows.find(text) or rows.find(f"({text})")
            if not single and columns and (pair := _pair_in(text, rows, columns)):
                return pair, text
            found.append((single or (rows.abbreviated(text) if may_be_short else ()), text))
    return next((pair for pair in found if pair[0]), ((), ""))


def _pair_in(text: str, rows: Index, columns: Index) -> Place:
    parts = split(text, ",|→|->") if re.search("[,→>]", text) else text.split()
    if "|" in text:
        parts = split(text, r"\|")[::-1]
    elif len(parts) == 1:
        parts = list(text)
    if len(parts) == 3:  # as in Q(1, 3, up)
        parts = [f"({parts[0]}, {parts[1]})", parts[2]]
    if len(parts) != 2:
        return ()
    if "," in text and not _DUMMIES.issuperset(parts):  # first letters, as in Q(c, s)
        short = [
            axis.find(x) or axis.abbreviated(x)
            for axis, x in zip((rows, columns), parts, strict=True)
        ]
        return short[0] + short[1] if all(short) else ()
    return _both(parts[0], parts[1], rows, columns)


def _both(row: object, column: object, rows: Index, columns: Index) -> Place:
    found = rows.find(row) + columns.find(column)
    return found if len(found) == 2 else ()


def _arguments(key: str) -> Iterator[tuple[str, bool]]:
    """The names in `V(s)`, `N[s, t]`, `s, t`, `h_s`, `E_s[T]`, `π1`, `hA` or `state s`.

    With each comes whether a first letter may stand for it there.
    """
    shape = masked(key)
    if worded := _WORDED.fullmatch(key):
        yield worded[1], False
        return
    bracket = re.search(r"\(#*\)\Z|\[#*\]\Z", shape)
    if bracket and (not bracket.start() or is_head(key[: bracket.start()].strip())):
        inside = key[bracket.start() + 1 : -1]
        if not bracket.start() or key[bracket.start() - 1] != "^":
            yield inside, bracket[0][0] == "(" and inside not in ("T", "X")
    if re.search("[,→]", shape):
        yield key, False
    elif "_" in shape and is_head(key):
        yield opened(below := key[shape.index("_") + 1 :]) or below, True
        if subscript := _SUBSCRIPT.search(shape):
            yield opened(below := key[slice(*subscript.span(1))]) or below, False
    elif numbered := re.fullmatch(r"\\?[^\W\d]+\*?([0-9]+)", key):
        yield numbered[1], True
    elif key not in GREEK and not bracket and (glued := _LETTER.fullmatch(key)):
        yield glued[1], key.startswith(("pi", "π"))


class Spot(NamedTuple):
    """A row or an entry of a vector or a table, with the names that the whole has."""

    place: Place
    rows: Index
    columns: Index | None

    def named_by(self, name: str) -> tuple[Place, str]:
        """The place that a name gives, and by which part of it. That may be a column alone."""
        for rows, columns in ((self.rows, self.columns), (self.columns, None)):
            if rows and (rows is self.rows or self.place[1:]):
                found = (own, name) if (own := rows.find(name)) else _located(name, rows, columns)
                if found[0]:
                    return found
        return (), ""

    def agrees_with(self, named: Place) -> bool:
        place = self.place
        return named[: len(place)] == place or named in (place[:1], place[1:])


def axes_of(value: Value) -> tuple[Index, Index | None]:
    columns = columns_of(value)
    rows = value.labels if isinstance(value, Matrix) else parts_of(value) or ()
    return index_of(rows), index_of(columns) if columns else None


def asked_place(value: Value, entry: object) -> Place:
    """The place that a state, or a pair such as (row, column), names."""
    if parts_of(value) is None:
        raise QuestionError(f"There is no entry '{entry}' in a single value.")
    rows, columns = axes_of(value)
    key = tuple(entry) if isinstance(entry, list) else entry
    keys = (key, f"({key})", *(key if isinstance(key, tuple) and len(key) == 1 else ()))
    for place in (place_of(own, rows, columns) for own in keys):
        if place and part_at(value, place) is not None:
            return place
    raise rows.missing(entry, "entry")


class Heads:
    """Those that suit one question.

    `called` is True for a name of the step that is due, and False for that of another like it.
    """

    def __init__(
        self, question: Question, called: Callable[[str], bool | None] = lambda _: None
    ) -> None:
        self.question, self.called = question, called
        model = question.model
        self.states, self.actions = index_of(model.states), index_of(getattr(model, "actions", ()))
        self.names = index_of(dict.fromkeys([*model.states, *self.actions.labels]))

    @cached_property
    def starts(self) -> set[Label]:
        start = self.question.args.get("start") or next(iter(self.question.selection), None)
        return {s for s, x in start.items() if x} if isinstance(start, Vector) else set()

    @cached_property
    def counts(self) -> set[str]:
        """The numbers among the arguments, such as the steps."""
        args = self.question.args.values()
        return {str(x) for x in args if isinstance(x, int | Rational) and not isinstance(x, bool)}

    @cached_property
    def mentioned(self) -> set[Label]:
        """The states, actions and times that the other arguments list, such as the target."""

        def listed(x: object) -> Iterator[Label]:
            if isinstance(x, list | tuple | set | frozenset) and x not in self.states.labels:
                yield from (label for part in x for label in listed(part))
            elif isinstance(x, Mapping) and not isinstance(x, Vector):
                yield from (label for part in x.items() for label in listed(part))
            elif isinstance(x, str | int | tuple):
                yield x

        args = self.question.args.values()
        return {label for x in args if not isinstance(x, int) for label in listed(x)}

    def require(self, head: str, spot: Spot, numbers_items: bool = False) -> None:
        """If it `numbers_items` of a list, as λ₂ does, its numbers say nothing of the model."""
        if self.called(head) or _CALCULATION.match(head):
            return
        named, naming = spot.named_by(head) if spot.place else ((), "")
        if named and not spot.agrees_with(named):
            raise Mislabelled(
                f"This gives entry {place_text(named)}, but {place_text(spot.place)} is asked for."
            )
        if not spot.place and spot.rows.find(head) and head not in _DUMMIES:
            raise Mislabelled(
                f"Cannot tell what is said of {quoted(head)}; write `name: value` for each."
            )
        text = plain_head(head)
        rest = "".join(text.rsplit(plain_head(naming), 1)) if naming else text
        stem = re.sub(r"[(\[][^()\[\]]*[)\]]\Z", "", rest).strip()
        if self.called(stem) and re.fullmatch(r"[(\[ ,a-z]*[)\]]?", rest[len(stem) :]):
            rest = rest[len(stem) :]
        elif (self.called(stem) is False and not _EVENT.search(rest)) or (
            not named and self.called(head) is False
        ):
            raise Mislabelled(f"{quoted(head)} is the name of something else; {self._asked}")
        if not self._is_name(rest):
            raise Mislabelled(
                f"{quoted(head)} is not a name for what is asked; solve for the answer, "
                "and give it alone."
            )
        if stray := self._stray(rest, spot, numbers_items):
            raise Mislabelled(
                f"With {quoted(stray)} in it, {quoted(head)} may name something else; {self._asked}"
            )

    @property
    def _asked(self) -> str:
        title = (self.question.quantity.whole or self.question.quantity).title
        return f"the question is: {title[:1].lower()}{title[1:]}."

    def allows(self, head: str, spot: Spot) -> bool:
        try:
            self.require(head, spot)
        except Mislabelled:
            return False
        return True

    def _is_name(self, text: str) -> bool:
        """Whether there is no arithmetic in it, nor a bound on a count, as in P(T > n)."""
        counts = "|".join([r"\d", *(rf"\b{re.escape(x)}\b" for x in self.question.symbols)])
        bare = re.sub(r"(?<=[_({\[])-(?=\d)|\^\{?\*\}?|\*(?=[_(\[]|\s*\Z)", "", text)
        bare = re.sub(r"(?<=[^\W\d]{2})-(?=[^\W\d]{2})|(?<=\d)-(?=step)|->", " ", bare)
        return not (
            re.search(r"[-+*/√|<>!⨍⎷]|\A\s*[0-9.]+(?![0-9.]| *step)", masked(bare))
            or re.search(rf"(?:{counts}) *[-+*/]|[-+*/] *(?:{counts})|[<>!]=? *(?:{counts})", bare)
            or re.search(r"!=|∉|\A[(\[].*[-+*/]|[(\[] *(?:-|\d+[^\W\d])", bare)
        )

    def _stray(self, text: str, spot: Spot, numbers_items: bool) -> str | None:
        """A word, number or state in the head that has no part in the question."""
        own = own_words(self.question)
        for word in re.findall(r"[a-z]{2,}", text.lower()):
            is_telling = word in CHANGING or (word in TELLING and TELLING[word] not in own)
            if (is_telling and not self.names.find(word)) or self.aims_elsewhere(word, text, spot):
                return str(word)
        if numbers_items and (count := _COUNT.search(text)):
            return count[0]
        place = spot.place
        ends = {*self.mentioned, *place[-1:]}
        for time, other, name in _EVENT.findall(text):
            when, state = time or other, self.states.find(name)
            here = self.starts or {*place[:1]} or ends if when == "0" else ends
            if when.isdigit() and when not in {"0", *self.counts, *map(str, self.mentioned)}:
                return f"X_{when}"
            if state and state[0] not in here:
                return f"X_{when} = {name}" if when else f"X = {name}"
        text = _EVENT.sub("", text)
        if self.mentioned:  # a state where all ends may be named as one to come before
            text = _BEFORE.sub(lambda m: "" if self._ends_at(m[1]) else m[0], text)
        numbered = [int(k) for k in re.findall(r"\d{1,4}", text)]
        if not place and numbered == list(range(1, len(spot.rows.labels) + 1)) and numbered[1:]:
            text = re.sub(r"\d", "", text)  # the entries in turn, as in (π1, π2, π3)
        for above in _SUPERSCRIPT.findall(text):
            power = above.strip("{}() ")
            if power == "T" and spot.columns and not place:
                return "transpose"
            is_square = power == "2" and "variance" in own
            if re.fullmatch(r"-?\d+", power) and not (power in self.counts or is_square):
                if "_" not in text or re.search(r"[(\[][^)\]]*\^", text):
                    return f"power {power}"
            elif is_square:
                text = text.replace(f"^{above}", "")
        routes = {(s, t) for s in self.starts or place[:1] for t in ends}
        for match in _PAIR.finditer(text) if routes else ():
            pair = tuple(s for name in filter(None, match.groups()) for s in self.states.find(name))
            if len(pair) == 2 and match[0][1:].strip("{") not in self.counts:
                if pair not in routes:
                    return place_text(pair)
                text = text.replace(match[0], match[0][0])
        allowed = {*place, *self.starts, *self.mentioned}
        numbers = {*self.counts, *map(str, allowed), *self._positions(spot)}
        for match in _TOKEN.finditer(text):
            token = match[0]
            is_index = match.start() > 0 and text[match.start() - 1] in "_({[,"
            if not token[0].isalpha():
                found = self.states.find(token)
                if not (token in numbers or numbers_items or (found and found[0] in allowed)):
                    return token
            elif is_index or (token[1:] and token not in GREEK):
                found = self.names.find(token)
                is_dummy = token in _DUMMIES or (token in "TXN" and text[match.start() - 1] in "([")
                if found and found[0] not in allowed and not is_dummy:
                    return token
        return None

    def aims_elsewhere(self, word: str, text: str, spot: Spot) -> bool:
        """Whether a word such as "ruin" names an end that is not the one asked about."""
        ends = {*self.mentioned, *spot.place[1:]}
        is_title = self.names.find(word) or re.search(r"(?i)gambler'?s'? ruin", text)
        return (
            word in AT_ZERO and not is_title and self._ends_at("0") and bool(ends) and 0 not in ends
        )

    def _ends_at(self, name: str) -> bool:
        return any(s in resting_states(self.question.model) for s in self.states.find(name))

    def _positions(self, spot: Spot) -> set[str]:
        """States that have words for names may be counted instead."""
        labels = spot.rows.labels
        if len(spot.place) != 1 or any(re.search(r"\d", str(s)) for s in labels):
            return set()
        position = labels.index(spot.place[0]) if spot.place[0] in labels else -1
        return {str(position + 1), "0"} if position == 0 else {str(position + 1)}
