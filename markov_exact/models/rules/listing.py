"""The states of finite rules, and the transitions and rewards of each."""

from __future__ import annotations

from collections.abc import Mapping

from markov_exact.algebra.scalars import ONE, ZERO, Scalar, sum_of_products, total
from markov_exact.errors import LimitError, ModelError
from markov_exact.limits import (
    MAX_NAMES,
    MAX_OPEN_OUTCOMES,
    MAX_OPEN_STATES,
    MAX_OUTCOMES,
    MAX_RULE_TRANSITIONS,
)
from markov_exact.models.base import Action, State
from markov_exact.models.rules.formulas import Point
from markov_exact.models.rules.rulebook import PAYMENTS
from markov_exact.models.rules.steps import Outcomes, RuleSteps, label_of
from markov_exact.models.rules.values import settled

SAMPLE = 16  # states, by which the size of a large model is estimated first


class Listing:
    """The states, and the transitions and rewards of each, as the keys of a model file."""

    def __init__(self, steps: RuleSteps) -> None:
        self.steps, self.book = steps, (book := steps.book)
        self.is_open = any(source.is_open for source in book.variables.values())
        self.waiting = list(dict.fromkeys(steps.starts())) or steps.states()
        if not self.waiting:
            raise ModelError("variables: The ranges hold no state.")
        self.labels = {point: label_of(point) for point in self.waiting}
        self.ranks = {point: steps.rank(point, ()) for point in self.waiting if book.starts}
        self.rows: dict[Action, dict[State, dict[State, Scalar]]] = {}
        self.paid: dict[Action, dict[State, Scalar | dict[State, Scalar]]] = {}
        self.action_ranks: dict[Action, Point] = {}
        self.next_state = steps.next_state()
        self.pays_by_draw = bool(
            book.payment and book.scope.uses(book.payment.tree) & book.draws.keys()
        )

    def fields(self) -> dict[str, object]:
        book = self.book
        if not book.starts and len(self.waiting) > 4 * SAMPLE:
            self._estimate()
        self._walk()
        order = sorted(self.ranks, key=self.ranks.__getitem__) if book.starts else self.waiting
        states = [self.labels[point] for point in order]
        fields: dict[str, object] = {"states": states}
        place = {s: k for k, s in enumerate(states)}.__getitem__
        for rows in self.rows.values():  # solutions and simulations follow the order of a row
            rows.update({s: {t: row[t] for t in sorted(row, key=place)} for s, row in rows.items()})
        key = "rates" if book.events else "transitions"
        if book.choices:
            if not self.rows:
                raise ModelError("choose: No state has an action; check `stop` and `given`.")
            fields["actions"] = sorted(self.rows, key=self.action_ranks.__getitem__)
        fields[key] = self.rows if book.choices else self.rows[None]
        if book.payment:
            paid = self.paid if book.choices else self.paid.get(None, {})
            fields[PAYMENTS[book.payment.place]] = paid
        return fields

    def _walk(self) -> None:
        steps, n = self.steps, len(self.book.variables)
        outcomes_seen = transitions = 0
        most = MAX_OPEN_OUTCOMES if self.is_open else MAX_OUTCOMES
        for state in self.waiting:  # which grows, where states are found by reaching them
            s = self.labels[state]
            if steps.stops(state):
                if not self.book.choices:
                    self.rows.setdefault(None, {})[s] = {} if self.book.events else {s: ONE}
                continue
            for chosen in steps.actions(state):
                a = label_of(chosen[n:]) if self.book.choices else None
                if a not in self.rows:
                    self.rows[a], self.action_ranks[a] = {}, steps.action_rank(chosen)
                outcomes = steps.outcomes(chosen)
                row = self.rows[a][s] = self._row(outcomes)
                if self.book.events:
                    row.pop(s, None)
                elif steps.payment:
                    self.paid.setdefault(a, {})[s] = self._paid(outcomes, row)
                outcomes_seen, transitions = outcomes_seen + len(outcomes), transitions + len(row)
            if outcomes_seen > most or transitions > MAX_RULE_TRANSITIONS:
                raise self._too_large()

    def _row(self, outcomes: Outcomes) -> dict[State, Scalar]:
        row: dict[State, Scalar] = {}
        labels, next_state = self.labels, self.next_state
        for point, p in outcomes:
            if (t := labels.get(state := next_state(point))) is None:
                t = self._found(state, point)
            row[t] = row[t] + p if t in row else p
        return row

    def _found(self, state: Point, cause: Point) -> State:
        state = tuple(map(settled, state))
        rank = self.steps.rank(state, cause)
        if state not in self.labels:
            self.ranks[state], self.labels[state] = rank, label_of(state)
            self.waiting.append(state)
            if len(self.waiting) > (MAX_OPEN_STATES if self.is_open else MAX_NAMES):
                raise self._too_large()
        return self.labels[state]

    def _paid(
        self, outcomes: Outcomes, row: Mapping[State, Scalar]
    ) -> Scalar | dict[State, Scalar]:
        """Outcomes that lead to the same state pay their mean, which keeps every expected value."""
        payment = self.steps.payment
        assert payment
        if not self.pays_by_draw:
            return payment(outcomes[0][0])  # type: ignore[no-any-return]
        amounts: dict[State, dict[Scalar, list[Scalar]]] = {t: {} for t in row}
        for point, p in outcomes:
            t = self.labels[tuple(map(settled, self.next_state(point)))]
            amounts[t].setdefault(settled(payment(point)), []).append(p)
        return {
            t: sum_of_products((total(own), ZERO + r) for r, own in by_amount.items()) / row[t]
            if len(by_amount) > 1
            else ZERO + next(iter(by_amount))
            for t, by_amount in amounts.items()
        }

    def _estimate(self) -> None:
        """Refuse at once what would pass a limit by far, judging by a few states."""
        steps, count = self.steps, len(self.waiting)
        outcomes_seen = transitions = 0
        for k in range(SAMPLE):
            state = self.waiting[k * count * 618 // 1000 % count]  # no multiple of a row's length
            for chosen in [] if steps.stops(state) else steps.actions(state):
                outcomes = steps.outcomes(chosen)
                outcomes_seen += len(outcomes)
                transitions += len(self._row(outcomes))
                share = max(outcomes_seen / MAX_OUTCOMES, transitions / MAX_RULE_TRANSITIONS)
                if share * count > 2 * SAMPLE:
                    raise self._too_large()

    def _too_large(self) -> LimitError:
        if not self.is_open:
            return LimitError(
                f"These rules give over {MAX_NAMES:,} states, {MAX_RULE_TRANSITIONS:,} transitions "
                f"or {MAX_OUTCOMES:,} outcomes of draws; make the ranges smaller."
            )
        last = self.labels[self.waiting[-1]]
        return LimitError(
            f"reachable_from: These rules have reached {len(self.waiting):,} states, such as "
            f"{last}, with no end in sight. Give each range an end, or add `stop`. For a chain "
            "on infinitely many states, leave `reachable_from` out."
        )

    def formulas_beside_the_entries(self) -> list[Scalar]:
        if not (drawn := self.steps.formulas_drawn):
            return []
        left = drawn - {
            x for rows in self.rows.values() for row in rows.values() for x in row.values()
        }
        return sorted(left, key=repr)
