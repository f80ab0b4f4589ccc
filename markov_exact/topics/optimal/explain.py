"""Optimal values, actions and policies, and policy iteration."""

from __future__ import annotations

from functools import partial
from itertools import starmap
from typing import cast

from markov_exact.algebra.balls import constant_sign
from markov_exact.algebra.entries import Infinity
from markov_exact.algebra.graphs import components
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import Scalar
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess
from markov_exact.notation.labels import subscript
from markov_exact.notation.tree import Exact
from markov_exact.solutions.blocks import (
    Equation,
    Maths,
    Steps,
    equation,
    equations,
    principle,
    say,
)
from markov_exact.solutions.by_hand.first_steps import first_steps
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import Name
from markov_exact.solutions.gridworlds import cells_of, on_grid
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import named, noun
from markov_exact.theory.cases import Cases, Piece
from markov_exact.theory.policies import ActionTable, induce
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.evaluation.explain import (
    EQUATIONS_OF_MANY,
    MAX_EQUATIONS_STATED,
    bellman_equations,
)
from markov_exact.topics.evaluation.explain_policies import stating_policy
from markov_exact.topics.evaluation.theory import lookahead
from markov_exact.topics.optimal.improvement import Round
from markov_exact.topics.optimal.phrases import (
    MAX_CELLS_WITH_Q,
    MAX_ROWS,
    action_rule,
    action_table,
    action_value,
    answer_by_cases,
    best_of,
    checking_cases,
    extreme,
    first_of,
    stating_actions,
    taking,
    worked_best,
)
from markov_exact.topics.optimal.theory import ActionGap, Optimum, PolicyIteration, policy_iteration
from markov_exact.topics.thresholds.explain import walking
from markov_exact.topics.thresholds.theory import Regions

MAX_STATES_WORKED = 5
MAX_UNKNOWNS_SOLVED = 3
MAX_ROUNDS_SHOWN = 6
MAX_TERMS_WORKED = 8
MAX_TERMS_IN_ALL = 24
MAX_RIVALS_WORKED = 8


def _fits(mdp: DecisionProcess, s: State) -> bool:
    """Whether the optimality equation of this state fits on a few lines."""
    own = mdp.choices[s]
    return max(len(own), *(len(mdp.P[a].row(s)) for a in own)) <= MAX_TERMS_WORKED


def _in_numbers(
    lesson: Lesson, mdp: DecisionProcess, V: Name, q: ActionTable, s: State
) -> Equation:
    """V(s) = max(stop: 3, go: (1/2)·4 + (1/2)·6) = max(3, 5) = 5."""
    terms = {a: action_value(mdp, s, a, V.known.__getitem__) for a in q[s]}
    sides = worked_best(terms, q[s], SignOracle(lesson.domain, ties=False), mdp.minimize)
    return equation(V.at(s), *sides, V.known[s])


def _state_by_state(lesson: Lesson, work: Optimum) -> Steps:
    mdp, V = work.mdp, Name(lesson.notation.value + "^*", work.v)
    terms = [sum(len(mdp.P[a].row(s)) for a in own) for s, own in mdp.choices.items()]
    if not 0 < len(terms) <= MAX_STATES_WORKED or max(terms) > MAX_TERMS_WORKED or _endless(work):
        return
    order = SignOracle(lesson.domain, ties=False)

    def line(s: State, own: list[Action]) -> Equation:
        terms = {a: action_value(mdp, s, a, lambda t: V.at(t) if t in work.q else 0) for a in own}
        return equation(V.at(s), best_of(terms, order, mdp.minimize))

    ends = [s for s in mdp.states if s not in mdp.choices]
    yield say("Here it reads{}", say(", with the value 0 in {},", named(ends)) if ends else ())
    yield equations(starmap(line, mdp.choices.items()))


def _endless(work: Optimum) -> list[object]:
    return [s for s, x in work.v.items() if isinstance(x, Infinity)]


def _evaluating(lesson: Lesson, work: Round, letter: str) -> Steps:
    """The equations of a policy whose values are finite. Those of the best are solved too."""
    candidate = work.candidate
    mdp, (P, r), V = candidate.mdp, candidate.system, Name(letter, candidate.values)
    unknown = candidate.average.classification.transient if mdp.gamma == 1 else list(mdp.choices)
    going_on = [s for s in unknown if not P.row(s).keys().isdisjoint(mdp.choices)]
    most = MAX_STATES_WORKED if lesson.every_step else MAX_UNKNOWNS_SOLVED * work.is_last
    if part := lesson.found_in(V.known, lesson.notation.value + "^π"):
        yield say("Its values are those of {}.", part)
    elif not unknown:
        yield say(f"No state is transient under it; its values ${letter}$ have the mean 0.")
    elif lesson.full and 0 < len(going_on) <= most and len(unknown) <= MAX_EQUATIONS_STATED:
        if ending := [equation(V.at(s), V.known[s]) for s in unknown if s not in going_on]:
            yield say("Where the next step is the last, {}. The other values solve", ending)
        else:
            yield say("Its values solve")
        yield from first_steps(lesson, V, P * mdp.gamma, r.on(going_on))
    else:
        yield say("Its values solve")
        yield from bellman_equations(V, P, r.on(unknown), mdp.gamma, lesson.focus)


def _round(lesson: Lesson, work: Round, letter: str) -> Steps:
    candidate, mdp = work.candidate, work.candidate.mdp
    v, best = candidate.values, work.best.get("bias", work.tied)
    V = Name(letter, v)
    yield from _evaluating(lesson, work, letter)
    q, Q = lookahead(mdp, v), "Q" + letter.removeprefix(lesson.notation.value)
    rivals = [(s, a) for s in q for a in q[s] if candidate.chosen.get(s) != a]
    brief = [(s, a) for s, a in rivals if len(mdp.P[a].row(s)) <= MAX_TERMS_WORKED]

    def line(s: State, a: Action) -> Equation:
        sign = mdp.sense * constant_sign(cast(Scalar, q[s][a]) - v[s])
        verdict = say(f"{('ties with', 'better than', 'worse than')[sign]} {{}}", V.at(s))
        return equation(
            Name(Q, q).at(s, a), action_value(mdp, s, a, v.__getitem__), q[s][a], note=verdict
        )

    if lesson.result.question.symbols or mdp.symbols or not lesson.full:
        brief = []
    values = [equation(V.at(s), v[s]) for s in q]
    in_numbers = partial(_in_numbers, lesson, mdp, V, q)
    terms = sum(len(mdp.P[a].row(s)) for s in q for a in q[s])
    is_small = terms <= MAX_TERMS_IN_ALL and not cells_of(mdp) and is_short(v.values(), 14)
    if work.is_last and lesson.full and rivals and is_small and len(q) <= MAX_EQUATIONS_STATED:
        yield say(
            "So {}. Put these into the optimality equation wherever there is a choice:", values
        )
        yield equations(in_numbers(s) for s in q if len(q[s]) > 1)
    elif 0 < len(brief) == len(rivals) <= MAX_RIVALS_WORKED and len(q) <= MAX_STATES_WORKED:
        yield say("So {}. Now look one step ahead with each of the other actions:", values)
        yield equations(starmap(line, rivals))
    else:
        grid = on_grid(mdp, Maths(letter), v)
        is_enough = bool(grid) and work.is_last and len(q) > MAX_CELLS_WITH_Q
        is_whole = bool(grid) or len(q) <= MAX_EQUATIONS_STATED
        states = q if is_whole else first_of(q, EQUATIONS_OF_MANY, lesson.focus)
        values = [equation(V.at(s), v[s]) for s in states]
        opening = say("This gives" if is_whole else "This gives, among others,")
        if grid or mdp.symbols:
            yield from (opening, grid or equations(values))
        elif values:
            yield opening + say("{}.", values)
        yield say("With these values, look one step ahead with each action.")

        def interest(pair: tuple[State, Action]) -> tuple[bool, bool, bool]:
            s, a = pair
            improves = a in best[s] and candidate.chosen.get(s) not in best[s]
            return improves, s in lesson.focus[:1], len(mdp.P[a].row(s)) > 1

        for s, a in sorted(brief, key=interest, reverse=True)[:1]:
            example = in_numbers(s) if work.is_last and not grid and _fits(mdp, s) else line(s, a)
            yield from (say("For example,"), example, *[say("In all,")] * (not is_enough))
        if not is_enough:  # else the best actions would repeat the policy
            beside = [] if grid or (is_whole and mdp.symbols) else [(Maths(letter), v)]
            yield from action_table(mdp, q, best, *beside, focus=lesson.focus)
    yield from _about_loops(work)


def _any_round(lesson: Lesson, work: Round, letter: str, *, is_first: bool) -> Steps:
    if work.candidate.mdp.gamma == 1 and any(work.candidate.average.g.values()):
        return _round_without_end(work, explained=not is_first)
    return _round(lesson, work, letter)


def _round_without_end(work: Round, *, explained: bool) -> Steps:
    mdp, run = work.candidate.mdp, work.candidate.average
    words = say(f"Under it the {noun(mdp)}s may never end, so compare gains and biases.")
    if not explained:
        words += say(
            "The total of $n$ steps is about $n g + h$, with the gain $g$ and the bias $h$."
        )
    if "bias" in work.best:
        yield words + say(
            "No action leads to a better gain. Among those that keep it, compare "
            "$r(s, a) + ∑_s′ P(s′ | s, a) h(s′)$:"
        )
        ahead = lookahead(mdp, run.h)
        q = {s: {a: ahead[s][a] for a in own} for s, own in work.best["gain"].items()}
    else:
        yield words + say("The gain comes first, so compare $∑_s′ P(s′ | s, a) g(s′)$:")
        q = {s: {a: run.g.dot(mdp.P[a].row(s)) for a in own} for s, own in mdp.choices.items()}
    best = work.best.get("bias", work.best["gain"])
    yield from action_table(mdp, q, best, (Maths("g"), run.g), (Maths("h"), run.h))
    yield from _about_loops(work)


def _about_loops(work: Round) -> Steps:
    if "loop" in work.best and not work.is_last:
        yield say(
            "No single step gains. But tied actions form a loop in which the values are worse "
            "than 0 on average, so staying in it for ever does better."
        )
    elif "loop" in work.best:
        yield say("Tied actions form a loop, but staying in it for ever does no better.")


def _rounds(lesson: Lesson, rounds: list[Round]) -> Steps:
    mdp = rounds[0].candidate.mdp
    for k, work in enumerate(rounds):
        chosen = work.candidate.chosen
        if MAX_ROUNDS_SHOWN - 1 <= k < len(rounds) - 1:
            if k == MAX_ROUNDS_SHOWN - 1:
                yield say("Go on in the same way up to round {}.", len(rounds))
            continue
        opening = say(f"**Round {k + 1}.**")
        if not k and lesson.args.get("policy") is not None:
            yield opening + say("Start from $π_0 = π$.")
        else:
            yield from stating_actions(
                opening + say(f"The policy $π_{{{k}}}$ takes"), mdp, chosen, f"π_{{{k}}}"
            )
        yield from _any_round(
            lesson, work, f"{lesson.notation.value}^{{π{subscript(str(k))}}}", is_first=not k
        )
        changes = {s: a for s, a in work.improved.items() if s not in chosen or chosen[s] != a}
        if changes:
            yield say("So switch to {}.", taking(mdp, changes))
        else:
            yield say("No action does better than the policy's own, so it is optimal.")


def _finding_optimum(lesson: Lesson, cases: Cases[Optimum]) -> Steps:
    """From the optimality equation to the best policy, or from its values in an earlier part."""
    work, V = cases.pieces[0].record, lesson.notation.value + "^*"
    if cases.name is not None or _endless(work) or not lesson.found_in(work.v, V):
        yield from _solving_for_optimum(lesson, cases)
        return
    yield from lesson.recalling(V, work.v, ())
    yield say("Now look one step ahead with each action:")
    yield from action_table(work.mdp, work.q, work.actions)


def _solving_for_optimum(lesson: Lesson, cases: Cases[Optimum]) -> Steps:
    work = cases.pieces[0].record
    mdp, V = work.mdp, lesson.notation.value + "^*"
    yield say("The optimal values solve the Bellman optimality equation")
    yield Maths(f"{V}(s) = {extreme(mdp)}_a [{action_rule(lesson, V)}]")
    if cases.name is not None:
        yield from walking(lesson, Regions(cases.name, cases))
        return
    if not (lesson.method or mdp.symbols) and (order := _last_to_first(mdp)):
        yield from _backwards(lesson, work, order)
        return
    yield from _state_by_state(lesson, work)
    is_small = not mdp.symbols and len(mdp.choices) <= MAX_STATES_WORKED
    if lesson.method == "policy-iteration" or (is_small and not lesson.method):
        yield say("Solve it by policy iteration: evaluate a policy, improve it, and repeat.")
        yield from _rounds(lesson, policy_iteration(mdp).rounds)
    else:
        opening = say(
            "It is enough to name a policy, here one found by policy iteration, and to check "
            "that no action beats it{}. Take",
            ", not even in an endless loop" if "loop" in work.last.best else (),
        )
        is_asked = lesson.result.value == work.last.improved and not lesson.focus
        if is_asked and cells_of(mdp):
            yield opening + say("the policy that is shown as the result below.")
        else:
            yield from stating_actions(opening, mdp, work.last.improved, "π", lesson.focus)
        yield from _any_round(lesson, work.last, lesson.notation.value, is_first=True)
        yield say("No action does better than the policy's own, so it is optimal.")
    if endless := _endless(work):
        yield say(
            "Even the best gain is not 0 in {}, so the total there is infinite, with the sign of "
            "that gain.",
            named(endless),
        )


def _last_to_first(mdp: DecisionProcess) -> list[State] | None:
    """The states, each after all that it may lead to; None if one can be visited twice."""
    ahead = {
        s: [t for a in own for t in mdp.P[a].row(s) if t in mdp.choices]
        for s, own in mdp.choices.items()
    }
    parts = list(components(ahead, ahead.__getitem__))
    if len(parts) < len(ahead) or any(s in own for s, own in ahead.items()):
        return None
    return [s for (s,) in parts]


def _backwards(lesson: Lesson, work: Optimum, states: list[State]) -> Steps:
    mdp, V = work.mdp, Name(lesson.notation.value + "^*", work.v)
    yield say("No state is visited twice, so work backwards from the end, where the value is 0.")
    line, fitting = (
        partial(_in_numbers, lesson, mdp, V, work.q),
        [s for s in states if _fits(mdp, s)],
    )
    if lesson.full and len(fitting) == len(states) <= (
        MAX_ROWS if lesson.every_step else MAX_RIVALS_WORKED
    ):
        yield equations(map(line, states))
        return
    deciding = [s for s in fitting if len(work.actions[s]) < len(work.q[s])]
    firsts = {tuple(work.actions[s]): s for s in reversed(deciding)}  # one for each decision
    last = [s for s in lesson.focus[:1] if s in fitting] or fitting[-1:]
    shown = {*list(firsts.values())[:3], *last}
    if lesson.full and shown:
        yield from (
            say("For example,"),
            equations(line(s) for s in states if s in shown),
            say("In all,"),
        )
    yield from action_table(
        mdp, work.q, work.actions, (Maths(V.letter), work.v), focus=lesson.focus
    )


def _idle_actions(cases: Cases[Optimum]) -> Steps:
    """The warning that greedy is not enough at discount 1, where this model shows it."""
    work = cases.pieces[0].record
    if cases.name is None and work.resting is not None:
        passed = {s: own[0] for s, own in work.actions.items() if own[0] != work.policy[s]}
        if passed:
            yield say(
                "With no discount, attaining the optimum in one step is not enough. A policy that "
                "takes {} may circle for ever and not collect what those values promise.",
                taking(work.mdp, passed),
            )


def optimal_values(lesson: Lesson[Cases[Optimum]]) -> Steps:
    V = lesson.notation.value + "^*"
    yield say(f"Find the optimal value ${V}(s)$ of each state.")
    yield from _finding_optimum(lesson, lesson.record)
    yield from answer_by_cases(lesson, V, "State", "Value")
    yield from checking_cases(lesson, lesson.record)


def optimal_q_values(lesson: Lesson[Cases[Optimum]]) -> Steps:
    V = lesson.notation.value + "^*"
    yield say("Find the optimal value $Q^*(s, a)$ of each action in each state.")
    yield from _finding_optimum(lesson, lesson.record)
    yield say(f"With those values as ${V}$, take each action once and act optimally afterwards:")
    yield Maths(f"Q^*(s, a) = {action_rule(lesson, V)}")
    yield from answer_by_cases(lesson, "Q^*", "State", "Action", "Value")
    yield from checking_cases(lesson, lesson.record)


def optimal_actions(lesson: Lesson[Cases[Optimum]]) -> Steps:
    yield say("Find every optimal action in each state.")
    yield from _finding_optimum(lesson, lesson.record)
    yield from answer_by_cases(lesson, None, "State", "Actions")
    yield from checking_cases(lesson, lesson.record)
    yield from _idle_actions(lesson.record)


def optimal_policy(lesson: Lesson[Cases[Optimum]]) -> Steps:
    yield say("Find an optimal policy.")
    yield from _finding_optimum(lesson, lesson.record)
    if any(own[1:] for _, work in lesson.record.pieces for own in work.actions.values()):
        yield say("Where actions tie there are several optimal policies; take the first of them.")
    yield from _idle_actions(lesson.record)
    yield from answer_by_cases(lesson, None, "State", "Action")
    yield from checking_cases(lesson, lesson.record)


def action_gap(lesson: Lesson[Cases[ActionGap]]) -> Steps:
    cases = lesson.record
    yield say("Find by how much the best action of each state beats the second best.")
    optima = Cases(cases.name, [Piece(i, work.optimum) for i, work in cases.pieces])
    yield from _finding_optimum(lesson, optima)
    work = cases.pieces[0].record
    yield say("The gap is the difference between the two best values of $Q^*$ in a state.")
    if cases.name is None and not _endless(work.optimum) and 0 < len(work.gap) <= MAX_ROWS:
        pairs = {s: (work.optimum.v[s], work.optimum.q[s][a]) for s, a in work.runner_up.items()}
        gap, step = Name('"gap"', Vector(work.gap)), work.optimum.mdp.sense
        if is_short([x for pair in pairs.values() for x in pair], 30):
            yield equations(
                equation(gap.at(s), Exact(pair[::step][0]) - pair[::step][1], work.gap[s])
                for s, pair in pairs.items()
            )
    yield from answer_by_cases(lesson, None, "State", "Gap")
    yield from checking_cases(lesson, optima)


def iterating_policies(lesson: Lesson[PolicyIteration]) -> Steps:
    work = lesson.record
    first = work.rounds[0].candidate
    is_given = lesson.args["policy"] is not None
    yield say(f"Find an optimal policy by policy iteration{', starting from $π$' * is_given}.")
    yield from stating_policy(induce(first.mdp, first.policy)) if is_given else ()
    yield principle(
        "Each round evaluates a policy exactly, and then takes the best action in each state for "
        "those values. On a tie a state keeps its action."
    )
    yield from _rounds(lesson, work.rounds)
    yield from answer_by_cases(lesson, None, "State", "Action")
