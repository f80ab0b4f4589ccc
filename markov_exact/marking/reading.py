"""A whole attempt, read by the shape of the value that is due. It knows no quantity."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from markov_exact.algebra.entries import ENTRY_TYPES, ClosedForm, Entry
from markov_exact.algebra.matrices import Label, Matrix, Vector
from markov_exact.algebra.piecewise import Cased, Inequality
from markov_exact.algebra.scalars import ZERO, Rational, RationalFunction
from markov_exact.algebra.values import Place, Value, leaves, parts_of
from markov_exact.errors import MarkovError, NotationError, ShapeError, UnknownNameError, listed
from markov_exact.limits import MAX_SIDES, SPARE_PARTS, require_at_most
from markov_exact.marking import grids, layouts, ratios
from markov_exact.marking.attempts import Attempt, Table, Typed, columns_of, untyped
from markov_exact.marking.case_reading import has_cases, read_cases, read_inequality
from markov_exact.marking.cases import Split
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.entries import EntryReader
from markov_exact.marking.heads import Heads, Mislabelled, Spot, plain_head
from markov_exact.marking.judging import Judge
from markov_exact.marking.lists import ListReader
from markov_exact.marking.naming import index_of, text_of
from markov_exact.marking.prose import read_truth, without_prose, without_reason
from markov_exact.marking.provisos import only_where, without_provisos
from markov_exact.marking.reader import PartReader
from markov_exact.marking.readings import Reading
from markov_exact.marking.rounding import as_table
from markov_exact.marking.steps import Step
from markov_exact.marking.tables import TableReader
from markov_exact.marking.vocabulary import units_of
from markov_exact.models.loose import as_plain, is_list, is_nested
from markov_exact.models.outcomes import END, resting_states
from markov_exact.notation.complaints import quoted, unreadable
from markov_exact.notation.labels import label_text
from markov_exact.notation.markup import split
from markov_exact.notation.numerals import with_decimal_commas_as

LONG_FORMULA = 100
_SENTENCE = re.compile(r"[a-z]{2} +[a-z]{2}|[0-9%] +[a-z]{3}")
# A number and then its decimal, as in 1/4 (0.25).
_RESTATED = re.compile(
    r"(?<![\w./])([0-9][0-9./]{0,30}%?)(?: \((?:[=≈~]|about|or)?|,? +(?:or|i\.e\.)) *"
    r"([0-9]*\.[0-9]+%?|[0-9]+%|(?<= )[0-9]+/[0-9]+)(?:\)|(?=[\s,;.]*\Z))"
)


class AttemptReader(PartReader):
    """Makes one `reading` of an attempt at a step, or at the part of it that lies at `spot`.

    The attempt may give fewer entries than are due, if it gives them by name.
    """

    def __init__(
        self, judge: Judge, step: Step, heads: Heads, spot: Spot, due: Value, reading: Reading
    ) -> None:
        self.judge, self.step, self.heads, self.reading = judge, step, heads, reading
        self.entries, self.spot, self.due = EntryReader(judge, reading), spot, due
        self.model = judge.question.model
        found = [x for _, x in leaves(due)]
        own = [
            x for x in found if isinstance(x, Hashable) and not isinstance(x, (bool, *ENTRY_TYPES))
        ]
        self.actions = heads.actions
        own += self.heads.question.quantity.words
        self.names = index_of(dict.fromkeys([*self.actions.labels, *self.model.states, *own]))
        self._parts, self._most = 0, SPARE_PARTS + 30 * len(found)

    def attempt(self, data: object) -> Attempt:
        if not isinstance(data, str):
            return as_table(self._in_some_layout(data))
        text, conditions = without_provisos(
            layouts.without_code(layouts.in_ascii(data)), self.due, self.entries
        )
        for other in (partial(with_decimal_commas_as, "."), partial(_RESTATED.sub, r"\1 ≈ \2")):
            if (own := self.reading.pick([*dict.fromkeys([text, other(text)])])) != text:
                self.reading.read_as(text, text := own)
        errors: list[MarkovError] = []
        found = self.tried(errors, self._in_some_layout, text)
        if found is None and not isinstance(self.due, bool):
            found = self.tried(errors, self._in_a_sentence, text)
        if found is None:
            error = _likeliest(errors)
            if isinstance(error, ShapeError) and _SENTENCE.search(text):  # its words are no entries
                raise unreadable(text, "give the answer alone, or as `name: value` for each entry")
            is_numeric = not self.entries.scope
            if isinstance(error, UnknownNameError) and is_numeric and "symbol" in str(error):
                raise unreadable(text, f"{quoted(str(error.found))} does not fit this question")
            raise error
        return as_table(only_where(found, conditions, data))

    def _in_a_sentence(self, typed: str) -> Attempt:
        """Unknown words may be the long names of states. Failing that, they are set aside."""
        is_table, units = bool(columns_of(self.due)), units_of(self.judge.question)
        text = layouts.without_rules(typed, is_table) if parts_of(self.due) else typed
        aside: list[str] = []

        def as_state(word: str) -> str:
            found = self.spot.rows.find(word[0]) if word[2:] and not self.spot.place else ()
            return f"\x01{found[0]}\x02" if found else set_aside(word)

        def set_aside(word: str) -> str:
            aside.append(word)
            return " "

        def read(unknown: Callable[[str], str], has_reason: bool) -> Attempt:
            aside.clear()
            own = without_reason(text, self.reading) if has_reason else text
            plain = without_prose(own, self.heads, self.spot, self.entries.scope, units, unknown)
            if not plain or plain in seen:
                raise unreadable(typed, "give the answer alone")
            seen.add(plain)
            found = self._in_some_layout(plain)
            self.reading.read_as(own, plain)
            if aside:
                self.reading.passed_over(" … ".join(aside))
            return found

        errors: list[MarkovError] = []
        seen = {typed}
        for way in ((str, False), (str, True), (as_state, True), (set_aside, True)):
            if (found := self.tried(errors, read, *way)) is not None:
                return found
        raise _likeliest(errors)

    def _in_some_layout(self, data: object) -> Attempt:
        errors: list[MarkovError] = []
        for read in self._layouts(data):
            if (found := self.tried(errors, read)) is not None:
                return found
        raise _likeliest(errors)

    def _layouts(self, data: object) -> Iterator[Callable[[], Attempt]]:
        due, shorthand = self.due, self.step.shorthand
        parts = parts_of(due)
        if isinstance(data, str) and isinstance(due, Vector) and self.step.is_scaled:
            weights = ratios.as_list(data, len(due))
            if weights and self.reading.pick([True, False]):  # 1:4 may be state 1's entry too
                yield partial(self._in_proportion, data, weights, due)
        yield partial(self.read, data, due)
        if self.spot.place:
            return
        by_state = parts if parts and all(map(self.heads.states.find, parts)) else None
        if is_list(rows := as_plain(data)) and all(map(is_list, rows)):
            data_as_text = "\n".join(", ".join(map(text_of, row)) for row in rows)
        else:
            data_as_text = data if isinstance(data, str) else ""
        if by_state and data_as_text and not isinstance(due, Matrix):
            yield partial(self._on_a_grid, data_as_text, by_state)
        if shorthand:
            yield lambda: self.read(shorthand(data, self), due)
        if by_state:
            yield partial(self._with_other_states, data, by_state)
        if by_state and isinstance(data, str) and not columns_of(due):
            yield partial(self._as_a_formula_in_the_state, data, by_state)

    def _in_proportion(self, text: str, weights: str, due: Vector[Entry]) -> Attempt:
        found = self._table(weights, due)
        self.reading.remarks.append(f"{quoted(text)} was scaled to add up to 1.")
        return ratios.normalized(
            found, due, None if self.reading.is_blind else Comparer(self.judge)
        )

    def _on_a_grid(self, text: str, due: Mapping[Label, Value]) -> Attempt:
        """Arrows beside values, or values beside arrows, must be right too."""
        choices = getattr(self.model, "choices", {})
        wants_actions = not any(isinstance(x, ENTRY_TYPES) for _, x in leaves(dict(due)))
        needed = {s: x for s, x in due.items() if not wants_actions or choices.get(s, [])[1:]}
        cells = self.reading.pick(
            grids.cells_by_state(self.headless(text), self.model.states, needed)
        )
        own: dict[Label, object] = {}
        beside: dict[Label, object] = {}
        for s, cell in cells.items():
            if grids.is_empty(cell) and not self.actions.find("".join(cell)):
                continue
            if isinstance(due.get(s), Mapping):
                pairs = (
                    (layouts.opened(line) or line).replace("\\ ", " ").partition(" ")
                    for line in cell
                )
                own[s] = {(grids.actions_in(a, self.actions) or [a])[0]: x for a, _, x in pairs}
                continue
            for line in cell:
                actions = (
                    grids.actions_in(line, self.actions) if line.lstrip("{")[:1] != "0" else []
                )
                is_own = bool(actions) == wants_actions and s in due
                if s in (table := own if is_own else beside):
                    raise unreadable(text, "a cell has more than one entry")
                table[s] = actions or line
        found = self._table(own, dict(due)) if own else None
        if not found:
            raise unreadable(text, "the grid is empty")
        if beside:
            self._require_behind(beside, wants_actions)
        return {**found, END: Typed(x)} if isinstance(x := due.get(END), ENTRY_TYPES) else found

    def _require_behind(self, beside: Mapping[Label, object], are_values: bool) -> None:
        question = self.judge.question
        behind = question.quantity.values_behind if are_values else question.quantity.actions_behind
        if behind is None or (due := parts_of(behind(question))) is None:
            self.reading.remarks.append(
                f"The {'numbers' if are_values else 'arrows'} in the grid were not judged."
            )
            return
        for s, x in beside.items():
            if are_values and isinstance(due.get(s), ENTRY_TYPES):
                fits = Comparer(self.judge).matches(
                    replace(self.entries.read(x), in_table=True), due[s]
                )
            else:
                fits = isinstance(x, list) and set(x) <= set(due.get(s, ()))
            if not fits:
                raise Mislabelled(
                    f"The cell {label_text(s)} shows something beside the answer that is wrong."
                )

    def _with_other_states(self, data: object, due: Mapping[Label, Value]) -> Attempt:
        """A list that leaves out the states where all has ended, or gives them although not due."""
        model, named = self.model, self.heads.mentioned
        ended = {s for s in resting_states(model) if due.get(s, ZERO) == ZERO}
        forced = {s for s, own in getattr(model, "choices", {}).items() if not own[1:]}
        entries, columns = self.judge.question.quantity.entries, columns_of(self.due)

        def omitted(s: Label) -> Value:
            """What is due in a state that has no row, since all has ended there."""
            known = entries.omitted if entries and entries.omitted else lambda *_: 0
            return (
                {t: Rational(known(s, t)) for t in columns} if columns else Rational(known(s, None))
            )

        has_numbers = all(isinstance(x, ENTRY_TYPES) for _, x in leaves(dict(due)))
        extended = {
            s: due[s] if s in due else omitted(s)
            for s in model.states
            if s in due or (s in ended and has_numbers)
        }
        lacking = ({END}, ended, named, ended | named, ended | forced)
        orders = [tuple(s for s in due if s not in left) for left in lacking]
        orders += [tuple(s for s in model.states if s != END), tuple(model.states)]
        options = []
        for order in dict.fromkeys(orders):
            own = {s: x for s, x in extended.items() if s in order}
            if not own or order == tuple(due):
                continue
            if found := self.tried([], self._table, data, own, None if columns else order):
                options.append((order, found))
        if not options:
            raise ShapeError("The entries do not fit the states.")
        order, found = self.reading.pick(options)
        self.reading.remarks.append(
            f"The entries were taken to be for {listed(map(label_text, order))}."
        )
        return {
            s: x
            for s, x in found.items()
            if s in due or not Comparer(self.judge).matches(x, extended[s])
        }

    def _as_a_formula_in_the_state(self, text: str, due: Mapping[Label, Value]) -> Attempt:
        """As in `k_i = i(4 - i)`, where the states are numbers."""
        head, formula = layouts.head_of(layouts.tidied(text)) or ("", "")
        index = re.search(r"[_(]\{?([a-z])[})]?(?:\[\w+\])?\Z", plain_head(head))
        if not index or index[1] in self.entries.taken or not all(type(s) is int for s in due):
            raise unreadable(text, "this is no formula in the state")
        self.require_head(head)
        formula, *ranges = split(
            formula,
            rf"[,;]? +for\b(?: all\b)?|,(?=[^,]*(?<![A-Za-z]){index[1]} *[=∈<≤≥>])"
            r"|,(?= *\d+ *[<≤])",
        )
        numbers = [int(k) for k in re.findall(r"-?\d{1,9}", "".join(ranges))]
        found = {}
        for s, x in due.items():
            if not numbers[1:] or numbers[0] <= int(str(s)) <= numbers[-1]:
                self.entries.define(index[1], Rational(int(str(s))))
                found[s] = self.read(formula, x)
        if ranges and (not numbers[1:] or "<" in "".join(ranges).replace("<=", "")):
            self.reading.passed_over(" ".join(ranges))
        return found

    def read(self, data: object, due: Value, order: Sequence[Label] | None = None) -> Attempt:
        self._parts += 1
        require_at_most(self._parts, self._most, "entries")
        if isinstance(due, RationalFunction | ClosedForm) and self._is_pasted(data, due):
            return Typed(due)
        data = self.entries.with_marks(data) if isinstance(data, str) else as_plain(data)
        if parts_of(due) is not None:
            return TableReader(self, due, order).either_way(data)
        if isinstance(due, list):
            return ListReader(self, due).read(data)
        while is_list(data) and len(data) == 1 and not self.names.find(data):
            data = as_plain(data[0])
        if isinstance(due, bool | Inequality):
            return self._truth(data, due)
        return self._entry(data, due) if isinstance(due, ENTRY_TYPES) else self._name(data, due)

    def _table(self, data: object, due: Value, order: Sequence[Label] | None = None) -> Table:
        return cast(Table, self.read(data, due, order))

    def _is_pasted(self, data: object, due: Entry) -> bool:
        """Whether this is a long formula just as our data has it, which is slow to parse."""
        is_long = isinstance(data, str) and len(data) > LONG_FORMULA
        return is_long and data == self.judge.spellings.of(due, "data")

    def _entry(self, data: object, due: Entry) -> Typed:
        if isinstance(data, str):
            data = layouts.tidied(data)
        if own := self.entries.own_form(data, due):
            return own
        if getattr(data, "is_Piecewise", False):
            data = self.entries.sympy_text(data)
        like = next(iter(due.branches()))[0] if isinstance(due, Cased) else ZERO

        def case(part: object) -> Value:
            return untyped(self.read(part, like))

        if isinstance(data, str) and has_cases(data):
            head = layouts.head_of(data)
            if head and not has_cases(head[0]) and not re.search(r"\d *:", data):
                data = self.headless(data)
            return Typed(read_cases(data, due, case, self.judge, self.entries.defined))
        if not isinstance(like, ENTRY_TYPES):  # the same actions in every case
            return Typed(Split(text_of(data), ((case(data), ()),)))
        if is_list(data) or isinstance(data, Mapping):
            raise ShapeError(f"Expected one number or formula, but found {len(data)} entries.")
        if isinstance(data, str) and layouts.has_joint(data):
            return self._concluded(data, due)
        return self.entries.read(data, due)

    def _concluded(self, text: str, due: Entry) -> Typed:
        """What `k = 1/p = 5/17 ≈ 0.29` claims. Each side is a value, or a head that suits."""
        *labels, last = split(text, ":(?!=)")
        for label in labels:
            self.require_head(label)
        sides = split(last, r"(?<![<>!]):?[=≈]+")
        sides = sides[not sides[0] and len(sides) > 1 :]
        require_at_most(len(sides), MAX_SIDES, "sides in an equation")
        if any(len(split(side, ";|,(?![0-9])")) > 1 for side in sides[:-1]):
            raise unreadable(text, "one number or formula is due here")
        values, errors = list[Typed](), list[MarkovError]()
        name = None
        for i, side in enumerate(sides):
            is_name = i < len(sides) - 1 and not values and layouts.is_head(side)
            is_name = is_name and (not i or side not in self.entries.scope)
            if not is_name and (value := self.tried(errors, self.entries.read, side, due)):
                values.append(value)
            elif i == len(sides) - 1 and not (values and not name and layouts.is_head(side)):
                raise errors[-1]
            elif not name or layouts.is_head(side) or self.heads.allows(side, self.spot):
                self.require_head(name := side)
            elif re.search(rf"(?<!\w){re.escape(name)}(?![\w(])", side):
                raise Mislabelled(
                    f"{quoted(side)} is not a name for what is asked; solve for {quoted(name)}."
                )
            else:
                self.reading.passed_over(side)
        return self.entries.concluded(text, values)

    def _truth(self, data: object, due: bool | ClosedForm) -> bool | Typed:
        """Yes or no, or the condition under which it is yes."""
        if own := self.entries.own_form(data, due):
            return own
        text = layouts.tidied(text_of(data))
        if layouts.RELATION.search(text) and self.judge.scope.symbols:
            return Typed(read_inequality(text, due, self.judge))
        errors: list[MarkovError] = []
        for read in (str, self.headless):
            truth = self.tried(
                errors, read_truth, read(text), self.heads, self.step.facts, self.reading
            )
            if truth is not None:
                return truth
        raise errors[0] if isinstance(due, bool) else unreadable(text, "write a condition")

    def _name(self, data: object, due: Value) -> Label:
        found = self.names.find(data)
        is_action = due in self.actions.labels
        if not found and isinstance(data, str):
            text = layouts.tidied(data).removesuffix(".")
            text = layouts.opened(text) or self.headless(text)
            found = self.names.find(text) or (
                grids.action_for(text, self.actions)
                if is_action
                else self.heads.states.abbreviated(text)
            )
        if not found and is_action:
            found = self._sure_action(data)
        if not found:
            raise self.names.missing(data, "state or action")
        return found[0]

    def _sure_action(self, data: object) -> Place:
        """The action to which `{left: 1, right: 0}` or `[1, 0]` gives all the probability."""
        if not (layouts.opened(data) if isinstance(data, str) else is_nested(data)):
            return ()
        row = TableReader(self, Vector.constant(self.actions.labels, ZERO))
        if not (weights := self.tried([], row.read, data)):
            return ()
        taken = {a: x for a, own in weights.items() if (x := untyped(own))}
        if list(taken.values()) != [1]:
            raise NotationError("One action is due here; name it, or give it the probability 1.")
        return tuple(taken)


def _likeliest(errors: Sequence[MarkovError]) -> MarkovError:
    """A name that does not suit says more than a layout that does not fit."""
    return next((e for e in errors if isinstance(e, Mislabelled)), errors[0])
