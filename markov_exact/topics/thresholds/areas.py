"""The optimum where several symbols decide: each policy that is best somewhere, and where."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import prod

from markov_exact.algebra.conditions import Condition
from markov_exact.algebra.domains import Interval
from markov_exact.algebra.scalars import size, term_count
from markov_exact.algebra.values import Value
from markov_exact.algebra.work import metered, paced
from markov_exact.errors import QuestionError, UndecidedError, listed
from markov_exact.limits import MAX_POLICIES_WITH_REGIONS, too_large
from markov_exact.models.arguments import Varied
from markov_exact.models.base import Action, State, symbols_within
from markov_exact.models.processes import DecisionProcess, deterministic
from markov_exact.notation.cases import Zone
from markov_exact.notation.labels import name_text
from markov_exact.theory.areas import Area, chart, with_sign
from markov_exact.theory.areas import Areas as Areas
from markov_exact.theory.cases import Cases
from markov_exact.theory.loops import Choices, end_components
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.optimal import theory as optimum
from markov_exact.topics.optimal.improvement import Candidate, Round
from markov_exact.topics.optimal.theory import Optimizer, Optimum
from markov_exact.topics.thresholds import theory as in_one_symbol
from markov_exact.topics.thresholds.theory import Regions

MAX_TERMS_TO_SIMPLIFY = 50  # in the conditions of one policy; longer ones seldom yield a proof


def optimal(mdp: DecisionProcess, *, ties: bool = True) -> Cases[Optimum] | Areas[Optimum]:
    """The optimum, by cases in as many symbols as decide it."""
    try:
        return optimum.optimal(mdp, ties=ties)
    except UndecidedError as doubt:
        if len(mdp.symbols) < 2 or not isinstance(names := doubt.found, list):
            raise
    return in_areas(mdp, sorted(names if len(names) == 2 else mdp.symbols), ties)


def in_areas(mdp: DecisionProcess, names: Sequence[str], ties: bool) -> Areas[Optimum]:
    """Without `ties` the areas hold their edges, where the values of both sides agree."""
    shown = listed(map(name_text, names))
    fix = "use fewer states, narrow a range with `assume`, or give a symbol a value"
    with metered(f"The best policy as a function of {shown}", fix):
        try:
            if len(names) == 2:
                # Roots are taken in the second symbol, and values are linear in the rewards.
                of_high_degree = symbols_within([mdp.P, mdp.gamma])
                swept = sorted(names, key=lambda name: name not in of_high_degree)
                found = chart(mdp.domain, Optimizer(mdp), swept, ties or mdp.gamma == 1)
                return replace(found, names=tuple(names))
        except UndecidedError:  # a third symbol matters, or an irrational constant
            pass
        areas = list(_policy_by_policy(mdp, ties))
    deciding = {name for area in areas for c in area.where for name in c.symbols}
    return Areas(tuple(sorted(deciding)), areas)


def _policy_by_policy(mdp: DecisionProcess, ties: bool) -> Iterator[Area[Optimum]]:
    """Where no action has an advantage. With `ties`, those listed earlier must even be worse."""
    fix = "give values to all the symbols but two"
    if mdp.gamma == 1 and end_components(mdp, mdp.choices):
        raise UndecidedError(
            f"At discount 1, where a policy may never end, two symbols may decide; {fix}.",
            found=sorted(mdp.symbols),
        )
    if prod(map(len, mdp.choices.values())) > MAX_POLICIES_WITH_REGIONS:
        raise too_large(f"The regions of over {MAX_POLICIES_WITH_REGIONS} policies", fix)
    order = SignOracle(mdp.domain, ties)
    for actions in paced(list(product(*mdp.choices.values()))):
        chosen = dict(zip(mdp.choices, actions, strict=True))
        candidate = Candidate(mdp, deterministic(mdp, chosen))
        where: dict[Condition, None] = {}
        best: dict[State, list[Action]] = {}
        for s, row in candidate.value_advantages.items():
            best[s] = [a for a, x in row.items() if not x]
            for k, x in enumerate(row.values()):
                is_strict = k < list(row).index(chosen[s]) and (ties or not x)
                signs = frozenset({-1} if is_strict else {-1, 0})
                where[with_sign(mdp.sense * x, signs, order)] = None
        if (needed := _needed(mdp, list(where))) is not None:
            last = Round(candidate, {"value": best}, chosen)
            yield Area(needed, Optimum(last, candidate.v, best, best))


def _needed(mdp: DecisionProcess, where: list[Condition]) -> tuple[Condition, ...] | None:
    """Without those that the rest are seen to imply; None if they are seen to contradict."""
    if any(not mdp.domain.signs(c.expression) & c.allowed for c in where):
        return None
    where = [c for c in where if not mdp.domain.signs(c.expression) <= c.allowed]
    is_short = sum(term_count(c.expression) for c in where) <= MAX_TERMS_TO_SIMPLIFY
    for c in where[::-1] if is_short else ():
        others = [other for other in where if other is not c]
        if not (signs := mdp.domain.assuming(others).signs(c.expression)) & c.allowed:
            return None
        where = others if signs <= c.allowed else where
    return tuple(where)


def optimal_actions(work: Areas[Optimum]) -> Value:
    """Policies that were tried one by one are not split by their ties, so that is done here."""
    if work.is_exact:
        return work.value(lambda x: x.actions)
    return {
        s: Areas(work.names, [*_by_ties(work, s)]).value(lambda actions: actions)
        for s in work.areas[0].record.mdp.choices
    }


def _by_ties(work: Areas[Optimum], s: State) -> Iterator[Area[list[Action]]]:
    for where, x, *_ in work.areas:
        mdp, row = x.mdp, x.last.candidate.value_advantages[s]
        later = list(row)[list(row).index(x.policy[s]) :]
        for signs in product(*([-1, 0] if row[a] else [0] for a in later)):
            own = [
                with_sign(mdp.sense * row[a], frozenset({sign}), SignOracle(mdp.domain))
                for a, sign in zip(later, signs, strict=True)
            ]
            if (needed := _needed(mdp, list(dict.fromkeys([*own, *where])))) is not None:
                yield Area(needed, [a for a, sign in zip(later, signs, strict=True) if not sign])


def policy_regions(
    mdp: DecisionProcess, symbol: Varied, interval: Interval | None
) -> Regions | Areas[Optimum]:
    if not symbol.others:
        return in_one_symbol.policy_regions(mdp, symbol, interval)
    if interval:
        raise QuestionError("`interval` is for one symbol; narrow several with `assume`.")
    work = in_areas(symbol.within(mdp), symbol.names, ties=len(symbol.names) == 2)
    if others := sorted(set(work.names) - set(symbol.names)):
        raise UndecidedError(
            f"Which is best depends on {listed(map(name_text, others))} too; add that to the "
            "symbols, or give a value.",
            found=others,
        )
    return replace(work, names=symbol.names)


def regions(work: Areas[Optimum]) -> Value:
    """Each area on which the actions and the formulas for the values stay the same."""
    parts = [(area.record.actions, area.record.v) for area in work.areas]
    mdp, found = work.areas[0].record.mdp, {}
    if work.is_exact and mdp.gamma != 1:  # tied policies have the same values; show the shortest
        known = sorted(
            (x.record for x in work.areas),
            key=lambda x: sum(map(size, x.last.candidate.v.values())),
        )
        parts = [(own, next(x.v for x in known if _takes(x, own))) for own, _ in parts]
    domain = mdp.domain
    for where, (actions, v), sample, _ in work.joined(parts):
        point = sample or (domain.assuming(where).samples(1) or domain.samples(1, work.names))[0]
        zone = Zone(where, {name: point[name] for name in work.names if name in point})
        found[zone] = {s: {"actions": own, "value": v[s]} for s, own in actions.items()}
    return found


def _takes(work: Optimum, actions: Choices) -> bool:
    return all(a in actions[s] for s, a in work.last.candidate.chosen.items())
