"""Continuous time: discounting, and the discrete chains that the other topics build on."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from markov_exact.models.chains import ContinuousChain
from markov_exact.questions.chain_parameters import DISCOUNT_RATE, FUNCTION, RATE
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.quantity import Quantity, Record
from markov_exact.questions.selection import Entries

if TYPE_CHECKING:
    from markov_exact.models.chains import Chain
    from markov_exact.theory import derived_chains
    from markov_exact.topics.continuous import explain, floats, mistakes, theory
else:
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")
    derived_chains = OnDemand("markov_exact.theory.derived_chains")


def ticking(discrete: Callable[..., object]) -> Callable[..., object]:
    """The floats of a discrete chain, for one that steps at a fast, even rate."""
    return partial(floats.when_ticking, discrete)


def settled_by_the_jumps(discrete: Quantity[Record]) -> Quantity[Record]:
    """The quantity in continuous time, where the lengths of the stays make no difference to it."""
    equations = discrete.equations
    return replace(
        discrete,
        kind=ContinuousChain,
        exact=lambda chain, **args: discrete.exact(derived_chains.jump_chain(chain), **args),
        equations=equations
        and (lambda chain, **args: equations(derived_chains.jump_chain(chain), **args)),
        floats=ticking(discrete.floats),
        explain=explain.through_the_jumps,
    )


JUMP_CHAIN: Quantity[Chain] = Quantity(
    name="jump_chain",
    kind=ContinuousChain,
    title="Jump chain",
    convention="The probabilities of the next state; a state that is never left steps to itself.",
    exact=derived_chains.jump_chain,
    value=lambda work: work.P,
    floats=floats.jump_chain,
    explain=explain.jumps,
    measure="probability",
)

UNIFORMIZATION: Quantity[theory.Uniformization] = Quantity(
    name="uniformization",
    kind=ContinuousChain,
    title="Uniformised chain",
    convention="It is I + G/Λ, where the rate Λ is by default the largest at which a state is "
    "left.",
    parameters=(RATE.optional(),),
    exact=theory.uniformization,
    value=lambda work: work.chain.P,
    floats=floats.uniformization,
    explain=explain.uniformization,
    measure="probability",
)

DISCOUNTED_VALUE: Quantity[theory.DiscountedValue] = Quantity(
    name="discounted_value",
    known_as="discounted_cost discounted_reward resolvent",
    kind=ContinuousChain,
    title="Discounted values",
    convention="The mean integral of exp(-αt) f(X(t)) over all time, where α is the rate and f is "
    "paid per unit of time.",
    parameters=(DISCOUNT_RATE, FUNCTION),
    entries=Entries(("start",), "the discounted value from {start}"),
    exact=theory.discounted_value,
    value=lambda work: work.V,
    equations=theory.discounted_equations,
    floats=floats.discounted_value,
    explain=explain.discounted_value,
    steps=mistakes.discounted_value,
    measure="value",
)
