"""The gradient of the return, and the best value of a parameter."""

from __future__ import annotations

from typing import cast

from markov_exact.algebra.functions import derivative
from markov_exact.algebra.matrices import Vector
from markov_exact.algebra.scalars import symbol
from markov_exact.notation.cases import Span
from markov_exact.notation.labels import name_text
from markov_exact.solutions.blocks import Block, Maths, Steps, equation, equations, say, table
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.by_hand.systems import stated
from markov_exact.solutions.by_hand.verifying import verifying
from markov_exact.solutions.expressions import Name, combination
from markov_exact.solutions.lesson import Lesson, boxed_result
from markov_exact.solutions.phrases import named, starting
from markov_exact.topics.evaluation.explain import finding_values
from markov_exact.topics.optimal.phrases import LONGEST_FORMULA, action_table, number_table, where
from markov_exact.topics.tuning.theory import BestParameter, Gradient


def _defining_return(lesson: Lesson) -> Block:
    V = lesson.notation.value
    return say(f"The return is $J = ∑_s μ(s) {V}^π(s)$, where $μ$ is the initial distribution.")


def policy_gradient(lesson: Lesson[Gradient]) -> Steps:
    work = lesson.record
    found = work.action_values
    yield say(
        "Find the derivative of the return $J$ in {}, for a start {}.",
        named([symbol(name) for name in work.local]),
        starting(lesson.args["start"]),
    )
    yield _defining_return(lesson)
    yield from finding_values(lesson, found.values)
    yield say("One step ahead of those, the action values $Q^π$ are")
    yield from action_table(found.values.induced.mdp, found.q, None)
    yield say(
        "Let $d(s)$ be the discounted mean number of visits to $s$, and let a prime mark the "
        "derivative. The policy gradient theorem says"
    )
    yield Maths('J′ = ∑_s d(s) u(s), "  where " u(s) = ∑_a π′(a | s) Q^π(s, a)')
    yield say("Here those are")
    header = ["State", Maths("d"), *(say("$u$ for {}", symbol(name)) for name in work.local)]
    rows = [[s, d, *(c[s] for c in work.local.values())] for s, d in work.visits.items()]
    yield from number_table(header, rows)
    for name, c in work.local.items():
        if len(c) <= 4 and is_short([*c.values(), *work.visits.values()], 24):
            yield say("So for {},", symbol(name))
            total = work.gradient[name]
            yield equation(Name("J′", total), combination(work.visits, c.__getitem__), total)
    slopes = {name_text(name): work.gradient[name] for name in work.local}
    lines = (equation(Name(f"∂J/∂{letter}", x), x, decimal=True) for letter, x in slopes.items())
    yield from lesson.concluding(equations(lines))
    name, v = next(iter(work.local)), cast(Vector, found.values.evaluation.v)
    words = say(
        "Differentiating the values in {} directly, and weighting them by the start, gives "
        "the same",
        symbol(name),
    )
    direct = combination(lesson.args["start"], lambda s: derivative(v[s], name))
    yield from verifying(lesson.domain, words, direct, work.gradient[name])


def best_parameter(lesson: Lesson[BestParameter]) -> Steps:
    work = lesson.record
    x, start = symbol(work.name), lesson.args["start"]
    V = Name(lesson.notation.value + "^π", work.values.evaluation.v)
    yield say("Find the value of {} with the best return $J$, for a start {}.", x, starting(start))
    yield _defining_return(lesson)
    yield from finding_values(lesson, work.values)
    ranges = [where(Span(work.name, interval)) for interval in work.intervals]
    if is_short([work.J, work.slope], 2 * LONGEST_FORMULA):
        yield say("For {}, the return and its derivative are", named(ranges, "or"))
        weighted = [combination(start, V.at)] * (sum(map(bool, start.values())) <= 4)
        yield from stated(
            [
                equation(Name("J", work.J), *weighted, work.J),
                equation(Name("J′", work.slope), work.slope),
            ]
        )
    else:
        yield say(
            "Weight them by the start to get $J$ for {}, and differentiate.", named(ranges, "or")
        )
    if work.critical:
        yield say(
            "In that range $J′$ vanishes only at {}.", named([point for point, _ in work.critical])
        )
    elif work.slope:
        yield say("In that range $J′$ never vanishes.")
    yield say("The best value is where $J′$ vanishes or at an end of the range, so compare:")
    candidates = [*work.critical, *work.ends]
    yield table([x, Maths("J")], ([equation(y, decimal=True) for y in pair] for pair in candidates))
    lines = ((name_text(work.name), work.best), ("J", work.value))
    yield from boxed_result(equations(equation(Name(n, y), y, decimal=True) for n, y in lines))
