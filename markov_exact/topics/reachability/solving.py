"""Optimality equations solved class by class, each after those that it leads to.

A step costs 0 where a chance is maximised, and 1 where a time is minimised.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import TypeAlias

from markov_exact.algebra.graphs import components, distances
from markov_exact.algebra.linear import extend, harmonic
from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.numerators import common_denominator
from markov_exact.algebra.scalars import ONE, ZERO, Rational, Scalar, weighted_sum
from markov_exact.models.base import State
from markov_exact.models.processes import DecisionProcess
from markov_exact.theory.sign_oracle import SignOracle

Row: TypeAlias = Mapping[State, Scalar]
Options: TypeAlias = dict[State, list[Row]]  # the row of each feasible action


def sure_chances(
    mdp: DecisionProcess, target: Collection[State], avoid: Collection[State]
) -> tuple[Options, dict[State, Scalar]]:
    """The graph settles where h is 0, and where no action leads there. The rest have options."""
    options: Options = {s: [] for s in mdp.states}
    for P in mdp.P.values():
        for s, row in P.rows():
            options[s].append(row)
    options |= {s: [] for s in (*target, *avoid)}
    behind: dict[State, list[State]] = {s: [] for s in options}
    for s, rows in options.items():
        for row in rows:
            for t in row:
                behind[t].append(s)
    hopeful = distances(target, behind.__getitem__).keys()
    h: dict[State, Scalar] = dict.fromkeys(options.keys() - hopeful, ZERO)
    h |= dict.fromkeys(hopeful - distances(h, behind.__getitem__).keys(), ONE)
    return {s: rows for s, rows in options.items() if s not in h}, h


def optimum(options: Options, settled: Row, cost: Scalar, order: SignOracle) -> Row:
    """x(s) is the best of cost + row · x over its options, or else `settled`.

    With a cost, the first options must surely lead to settled states.
    """
    x, minimize = dict(settled), bool(cost)
    ahead = {s: set[State]().union(*options[s]) for s in reversed(options)}
    for members in components(ahead, ahead.__getitem__, settled):
        s = members[0]
        if len(members) > 1 or s in ahead[s]:
            exits = {t: x[t] for s in members for t in ahead[s] if t in x}
            x |= _within_class({s: options[s] for s in members}, exits, cost, order)
        else:
            x[s] = cost + order.extreme([weighted_sum(row, x) for row in options[s]], minimize)
    if order.name:  # the values hold for as long as no option beats them
        order.forget()
        for s, rows in options.items():
            for row in rows:
                order.compare(cost + weighted_sum(row, x), x[s])
    return x


def _within_class(options: Options, exits: Row, cost: Scalar, order: SignOracle) -> Row:
    """Policy iteration on states that communicate.

    Staying among them for ever has the chance 0, and no improvement of a time leads to that.
    """
    first, *others = exits.values()
    if not cost and all(x == first for x in others):
        return dict.fromkeys(options, first)
    policy, better = {s: rows[0] for s, rows in options.items()}, -1 if cost else 1
    while True:
        P = Matrix.sharing(policy | {t: {} for t in exits})
        x = extend(P, dict.fromkeys(policy, cost), exits) if cost else harmonic(P, exits)
        scale = Rational(common_denominator(x.values()) or 1)  # integers need no long gcds
        best, step, is_stable = {s: y * scale for s, y in x.items()}, cost * scale, True
        # Using each gain at once, as in a sweep in place, carries it further in one round.
        for s in reversed(options):
            for row in options[s]:
                if row is policy[s] and is_stable:
                    continue
                if order.compare(y := step + weighted_sum(row, best), best[s]) == better:
                    policy[s], best[s], is_stable = row, y, False
        if is_stable:
            return x.entries
