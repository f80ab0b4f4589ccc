"""The worked solution for a symbolic number of steps: the first few, a guess, and an induction."""

from __future__ import annotations

from itertools import takewhile

from markov_exact.algebra.closed_forms.positivity import shortest
from markov_exact.algebra.closed_forms.substituting import put_in
from markov_exact.algebra.scalars import Rational, Scalar, symbols_of
from markov_exact.models.processes import DecisionProcess, RewardProcess
from markov_exact.notation.printing import show
from markov_exact.solutions.blocks import Steps, equation, say, table
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.by_hand.verifying import verifying
from markov_exact.solutions.expressions import Name, combination
from markov_exact.solutions.lesson import Lesson
from markov_exact.solutions.phrases import counted, the
from markov_exact.topics.optimal.phrases import backup, taking
from markov_exact.topics.settling.theory import Settling, formula
from markov_exact.topics.sweeps.working import Iterate, iterates_table, rule

MAX_STATES_WORKED = 6
MAX_LEADS_SHOWN = 8


def settling(lesson: Lesson[Settling]) -> Steps:
    work, V = lesson.record, lesson.notation.value
    model, n = work.model, show(work.n)
    now, then = f"{V}_{{{n}}}", f"{V}_{{{n}+1}}"
    if work.wants_actions:
        yield say("Find the best first actions with {} steps to go.", work.n)
    else:
        unit = "steps to go" if "horizon" in lesson.args else "sweeps"
        yield say(
            f"Find the values ${now}$ {'with' if 'go' in unit else 'after'} {{}} {unit}.", work.n
        )
    yield say(f"Each step computes ${then}$ from ${now}$ by")
    yield rule(lesson, model, "^π" * bool(lesson.args.get("policy")), n)
    if lesson.args.get("in_place"):
        yield say("In place, each state uses the new values of the states that come before it.")
    yield from _first_steps(lesson)
    if isinstance(model, DecisionProcess):
        yield say(
            "From step {} on it seems best to take {}. Suppose that this goes on.",
            work.since + 1,
            taking(model, work.chosen),
        )
    yield from _recurrence(lesson, now, then)
    if work.leads:
        yield from _induction(work, now, then)
    if work.wants_actions:
        yield say(
            f"At a later time $t$ there are ${n} - t$ steps to go; put that in place of ${n}$."
        )
    yield from lesson.answer(None if work.wants_actions else now)
    yield from _checking(lesson)


def _first_steps(lesson: Lesson[Settling]) -> Steps:
    work = lesson.record
    shown = takewhile(lambda done: is_short(done.v.values(), 30), work.sweeps[: work.since + 2])
    iterates = [Iterate(work.values_after(0)), *(Iterate(done.v, done.best) for done in shown)]
    if iterates[1:] and len(work.model.states) <= MAX_STATES_WORKED:
        yield say(
            f"The first steps give{', with the best actions in brackets,' * bool(work.leads)}"
        )
        yield from iterates_table(lesson, work.model, iterates)


def _recurrence(lesson: Lesson[Settling], now: str, then: str) -> Steps:
    work, model = lesson.record, lesson.record.model
    if len(model.states) <= MAX_STATES_WORKED and not lesson.args.get("in_place"):
        before, after = (
            Name(x, work.values_after(work.since + k)) for k, x in enumerate((now, then))
        )
        steps = (
            {s: (model.r[s], model.chain.P.row(s)) for s in model.states}
            if isinstance(model, RewardProcess)
            else {s: (model.r[a][s], model.P[a].row(s)) for s, a in work.chosen.items()}
        )
        yield say("The recurrence is then linear:" if work.chosen else "Here that reads")
        yield from stated(
            equation(after.at(s), backup(r, model.gamma, combination(row, before.at)))
            for s, (r, row) in steps.items()
        )
    roots = [-f[0] for f, _ in work.m.factors() if f.degree == 1 and f[0]]
    is_plain = all(f.degree == 1 for f, _ in work.m.factors()) and is_short(roots, 20)
    yield say(
        "Its solutions are sums of powers of 1 and of the eigenvalues of its matrix{}. A repeated "
        "root brings powers of {} too. The values from step {} on fix the coefficients.",
        say(", so of {}", roots) if is_plain and roots[1:] else (),
        work.n,
        work.since,
    )


def _induction(work: Settling, now: str, then: str) -> Steps:
    leads = {key: shortest(u) for key, u in work.leads.items()}
    V, Q = f"{then}(s)", f"Q_{{{show(work.n)}+1}}(s, a)"
    gap = f"{Q} - {V}" if work.model.minimize else f"{V} - {Q}"
    yield say(
        f"Now prove the guess by induction. With those values as ${now}$, each other action falls "
        f"short in the next step by ${gap}$. For {{}} ≥ {{}} that is a sum of powers too.",
        work.n,
        work.since,
    )
    if len(leads) <= MAX_LEADS_SHOWN and all(u.m.degree <= 3 for u in leads.values()):
        rows = ([s, a, formula(u, work.n - work.since, work.domain)] for (s, a), u in leads.items())
        yield table(["State", "Action", "Falls short by"], rows)
    yield say(
        "None is ever negative: where a power has a negative part, the positive ones outweigh it "
        "at every step. So the policy stays best in every later step."
    )


def _checking(lesson: Lesson[Settling]) -> Steps:
    work = lesson.record
    k = min(work.since + 2, len(work.sweeps))
    s = max(work.model.states, key=lambda s: bool(work.sweeps[k - 1].v[s]))
    found = put_in(work.closed_form(s), {min(symbols_of(work.n)): Rational(k)}, work.domain)
    words = say("For {}, the formula gives what {} give one by one", the(s), counted(k, "step"))
    if isinstance(found, Scalar):
        value = work.sweeps[k - 1].v[s]
        name = Name(f"{lesson.notation.value}_{{{k}}}", found, (s,))
        yield from verifying(lesson.domain, words, name, value)
    if not work.chosen:
        yield say("So the values are known for every number of steps.")
    elif not work.since:
        yield say("So the same actions are best, whatever the number of steps.")
    else:
        last = counted(work.since, "step")
        yield say("So only the last {} of a long run may need other actions.", last)
