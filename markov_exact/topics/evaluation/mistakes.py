"""Evaluating a reward process, or a decision process under a given policy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice, product
from operator import itemgetter

from markov_exact.algebra.matrices import Matrix, Vector
from markov_exact.algebra.scalars import ZERO, Scalar
from markov_exact.algebra.values import Value
from markov_exact.marking.attempts import is_finite_vector, mapped
from markov_exact.marking.rewording import is_mixed, mixed_wrongly
from markov_exact.marking.slips import (
    adds_up,
    fixed_point,
    identity_minus,
    indexed,
    inverse_step,
    iterate_steps,
    matrix_step,
    unconverged,
)
from markov_exact.marking.steps import Equality, Options, Slip, Step, instead
from markov_exact.models.base import Action, State
from markov_exact.models.processes import DecisionProcess, Policy, RewardProcess, deterministic
from markov_exact.questions.equations import Definition, ahead, best_of, first_step
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import Maths, Paragraph, joined, say
from markov_exact.theory.classes import classify
from markov_exact.theory.policies import induce, mixed
from markov_exact.topics.evaluation import equations
from markov_exact.topics.evaluation.theory import advantages_from, evaluate, lookahead

MAX_POLICIES = 32
FiniteTable = Mapping[State, Mapping[Action, Scalar]]


class Evaluating:
    """The steps from the model to V. Under a policy, P and r carry the mark π."""

    def __init__(self, result: Result) -> None:
        self.result, model = result, result.question.model
        self.policy: Policy | None = result.question.args.get("policy")
        self.mdp = model if isinstance(model, DecisionProcess) else None
        self.process = (
            induce(self.mdp, result.question.args["policy"]).process
            if self.mdp
            else model.as_a(RewardProcess)
        )
        mark = "^{π}" if self.mdp else ""
        self.P, self.r = "P" + mark, "r" + mark
        self.A = f"I - γ{self.P}"
        self.inverse = f"({self.A})^{{-1}}"

    def transitions(self) -> Step:
        slips = self._other_policies(self.P, itemgetter(0))
        equality = adds_up(f"∑_t {self.P}(s, t) = 1")
        step = matrix_step(self.P, self.process.chain.P, satisfies=[equality], aliases=("P",))
        return replace(step, slips=chain(step.slips, slips))

    def rewards(self) -> Step:
        process = self.process

        def slips() -> Iterator[Slip]:
            words = say(
                "you pay the reward of the next state, and so use {} for {}",
                Maths(self.P + self.r),
                Maths(self.r),
            )
            yield Slip("reward-on-entering", words, lambda: process.chain.P @ process.r)
            yield from self._other_policies(self.r, itemgetter(1))

        return Step(self.r, lambda: process.r, (), slips(), aliases=("r", "R^pi"))

    def _other_policies(
        self, name: str, part: Callable[[tuple[Matrix, Vector]], Value]
    ) -> Iterator[Slip]:
        """That `part` of P and r is taken from another policy."""
        if self.mdp is None or self.policy is None:
            return
        mdp, letter = self.mdp, Maths(name)

        def under(other: Policy) -> Callable[[], Value]:
            return lambda: part(mixed(mdp, other))

        for words, other in mixed_wrongly(mdp, self.policy):
            yield Slip("policy-mixed-wrongly", say("{}, in {} alone", words, letter), under(other))
        code = "policy-mixed-wrongly" if is_mixed(self.policy) else "other-policy"
        for words, other in self._plain_policies:
            words = say("you take {} from another policy: {}", letter, words)
            yield Slip(code, words, under(other))

    @cached_property
    def _plain_policies(self) -> list[tuple[Paragraph, Policy]]:
        policies = plain_policies(self.mdp) if self.mdp else ()
        return [(words, other) for words, other in policies if other != self.policy]

    def system(self, states: list[State]) -> Iterator[Step]:
        """I - γP on these states, and its inverse."""
        gamma = self.process.gamma
        words = say("you leave the discount out of {}", Maths(self.A))
        slips = [Slip("forgot-discount", words, lambda P: identity_minus(P.block(states)))]
        yield Step(
            self.A,
            lambda P: identity_minus(P.block(states), gamma),
            (self.P,),
            slips * (gamma != 1),
            aliases=("I - γP", "A", *["I - P"] * (gamma == 1)),
        )
        yield inverse_step(self.inverse, self.A, aliases=("(I - γP)^-1", "A^-1", "inverse"))

    def values(self) -> Iterator[Step]:
        process = self.process
        P, r, gamma, states = process.chain.P, process.r, process.gamma, process.states
        yield from (self.transitions(), self.rewards())
        zero = Vector.constant(states, ZERO)
        yield from iterate_steps(
            "V",
            zero,
            lambda v, P, r: r + P @ v * gamma,
            needs=(self.P, self.r),
            equations=partial(first_step, P, r, {}, gamma),
        )
        equality = fixed_point(f"V = {self.r} + γ{self.P}V", lambda v: r + P @ v * gamma)
        more: Options = {
            "satisfies": [equality],
            "aliases": ("V^pi",),
            "equations": lambda: equations.values(process).equations,
        }
        if mdp := self.mdp:
            more["others"] = lambda: [action_values(mdp, "Q", "V")]
        # At discount 1 the closed classes drop out, unless they pay.
        solved = classify(process.chain).transient if gamma == 1 else list(states)
        if any(r[s] for s in set(states).difference(solved)):
            yield Step("V", lambda: evaluate(process).v, (), self._slips(), **more)
            return
        yield from self.system(solved)

        def formula(N: Matrix, r: Vector) -> Vector:
            return (N @ r.on(solved)).on(states)

        yield Step("V", formula, (self.inverse, self.r), self._slips(), **more)

    def _slips(self) -> Iterator[Slip]:
        process = self.process
        P, r, gamma = process.chain.P, process.r, process.gamma
        if is_finite_vector(v := evaluate(process).v):
            yield from value_slips(v, r, gamma)
            yield from q_for_v(self.mdp, v) if self.mdp else ()
        method = say("the sweeps {} from 0", Maths(f"V ← {self.r} + γ{self.P}V"))
        yield from unconverged(self.result, method, r * 0, lambda v: r + P @ v * gamma)


def value_slips(v: Vector, r: Vector, gamma: Scalar) -> Iterator[Slip]:
    """`r` holds the reward of the first step."""
    words = say("you leave out the reward of the first step")
    yield Slip("missing-immediate-reward", words, lambda *_: v - r, local=True)
    words = say("you discount the first reward too")
    yield Slip("off-by-one-step", words, lambda *_: v * gamma)
    words = say("you leave the discount out of the last look ahead, and so add $r + PV$")
    yield Slip("forgot-discount", words, lambda *_: r + (v - r) / gamma)


def q_for_v(mdp: DecisionProcess, v: Vector) -> Iterator[Slip]:
    q = lookahead(mdp, v)
    for a in mdp.actions:
        column = Vector({s: q.get(s, {}).get(a, x) for s, x in v.items()})
        words = say("you give the value of taking {} first, $Q$, in place of $V$", a)
        yield instead("q-for-v", words, column, local=True)
    yield instead("q-for-v", say("you give the table $Q$ in place of $V$"), q)


def plain_policies(mdp: DecisionProcess) -> Iterator[tuple[Paragraph, Policy]]:
    for name, policy in mdp.policies.items():
        yield say("{}", name), policy
    choices = mdp.choices
    for a in mdp.actions:
        if all(a in own or len(own) == 1 for own in choices.values()):
            chosen = {s: a if a in own else own[0] for s, own in choices.items()}
            yield say("always {}", a), deterministic(mdp, chosen)
    for actions in islice(product(*choices.values()), MAX_POLICIES * (len(choices) <= 6)):
        chosen = dict(zip(choices, actions, strict=True))
        words = joined([say("{} in {}", a, s) for s, a in chosen.items() if len(choices[s]) > 1])
        yield words, deterministic(mdp, chosen)


def action_values(mdp: DecisionProcess, name: str, of: str, more: Iterable[Slip] = ()) -> Step:
    """The table Q, from the step `of` that holds V."""

    def table(entry: Callable[..., Scalar]) -> Callable[[Vector], Value]:
        def make(v: Vector) -> Value:
            q = lookahead(mdp, v)
            return {
                s: {a: entry(x, mdp.r[a][s], v[s]) for a, x in row.items()} for s, row in q.items()
            }

        return make

    slips = [
        Slip(
            "missing-immediate-reward",
            say("you leave out the reward $r(s, a)$ of the action itself"),
            table(lambda q, r, v: q - r),
            local=True,
        ),
        Slip(
            "forgot-discount",
            say("you do not discount the value of the next state"),
            table(lambda q, r, v: r + (q - r) / mdp.gamma),
            local=True,
        ),
        Slip(
            "off-by-one-step",
            say("you discount the reward of the action too"),
            table(lambda q, r, v: q - r + mdp.gamma * r),
        ),
        Slip("v-for-q", say("you give $V(s)$ for each action"), table(lambda q, r, v: v)),
        Slip("v-for-q", say("you give $V$ in place of the table $Q$"), lambda v: v),
    ]
    return replace(one_step_ahead(mdp, name, of), slips=chain(slips, more), aliases=("Q", "Q^pi"))


def one_step_ahead(mdp: DecisionProcess, name: str, of: str) -> Step:
    def equations() -> Iterator[Definition]:
        for s, actions in mdp.choices.items():
            for a in actions:
                yield best_of((s, a), [ahead(mdp.P[a].row(s), mdp.r[a][s], mdp.gamma)], False)

    return Step(name, partial(lookahead, mdp), (of,), equations=equations, source=of)


def sweeps_ahead(mdp: DecisionProcess, count: int) -> Iterator[Step]:
    """Q₁, Q₂, ..., each from the values before its sweep."""
    return (one_step_ahead(mdp, indexed("Q", k + 1), indexed("V", k)) for k in range(count))


def policy_transitions(result: Result) -> Iterator[Step]:
    yield Evaluating(result).transitions()


def policy_rewards(result: Result) -> Iterator[Step]:
    yield Evaluating(result).rewards()


def values(result: Result) -> Iterator[Step]:
    return Evaluating(result).values()


def q_values(result: Result) -> Iterator[Step]:
    mdp, policy = result.question.model.as_a(DecisionProcess), result.question.args["policy"]
    yield from values(result)

    def backup(q: FiniteTable) -> Value:
        v = Vector({s: Vector(q[s]).dot(policy.row(s)) for s in q}).on(mdp.states)
        return lookahead(mdp, v)

    equality = fixed_point("Q(s, a) = r(s, a) + γ ∑_t P_a(s, t) ∑_b π(b | t) Q(t, b)", backup)
    yield replace(action_values(mdp, "Q", "V"), satisfies=[equality])


def advantages(result: Result) -> Iterator[Step]:
    yield from q_values(result)
    policy = result.question.args["policy"]

    def mean(table: FiniteTable) -> tuple[Value, Value]:
        return {s: Vector(table[s]).dot(policy.row(s)) for s in table}, dict.fromkeys(table, ZERO)

    slips = [
        Slip("q-for-v", say("you give $Q$, and do not subtract $V$"), lambda q, v: q),
        Slip(
            "complement",
            say("you subtract the other way round, $V - Q$"),
            lambda q, v: mapped(advantages_from(q, v), lambda x: -x),
        ),
    ]
    equalities = [Equality("∑_a π(a | s) A(s, a) = 0", mean)]
    yield Step("A^{π}", advantages_from, ("Q", "V"), slips, equalities, ("advantages",))
