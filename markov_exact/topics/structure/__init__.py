"""Classes, recurrence and periods: what the possible transitions alone decide."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from markov_exact.algebra.scalars import Rational
from markov_exact.models.chains import Chain
from markov_exact.questions.on_demand import OnDemand, on_demand
from markov_exact.questions.parameters import STATE
from markov_exact.questions.quantity import Quantity
from markov_exact.topics.continuous import settled_by_the_jumps

if TYPE_CHECKING:
    from markov_exact.plots import answers as pictures
    from markov_exact.theory import classes
    from markov_exact.theory.classes import Classification
    from markov_exact.topics.structure import explain, floats, mistakes, theory
else:
    explain, floats, mistakes, theory = on_demand(__name__, "explain floats mistakes theory")
    classes = OnDemand("markov_exact.theory.classes")
    pictures = OnDemand("markov_exact.plots.answers")

CLASSES: Quantity[Classification] = Quantity(
    name="classes",
    known_as="communicating_classes communication_classes classify classify_states",
    kind=Chain,
    title="Communicating classes",
    convention="Two states share a class if each can be reached from the other.",
    exact=classes.classify,
    value=lambda work: work.classes,
    floats=floats.classes,
    explain=explain.classes,
    steps=mistakes.classes,
    plot=pictures.on_the_diagram,
    in_report=True,
)

RECURRENT_CLASSES: Quantity[Classification] = Quantity(
    name="recurrent_classes",
    known_as="closed_classes recurrent_states absorbing_states recurrence",
    kind=Chain,
    title="Recurrent classes",
    convention="A class is recurrent if it is closed: no transition leaves it.",
    exact=classes.classify,
    value=lambda work: work.closed,
    floats=floats.recurrent_classes,
    explain=explain.classes,
    steps=mistakes.recurrent_classes,
    plot=pictures.on_the_diagram,
    in_report=True,
)

TRANSIENT_STATES: Quantity[Classification] = Quantity(
    name="transient_states",
    kind=Chain,
    title="Transient states",
    convention="A state is transient if the chain can leave its class.",
    exact=classes.classify,
    value=lambda work: work.transient,
    floats=floats.transient_states,
    explain=explain.classes,
    steps=mistakes.transient_states,
    plot=pictures.on_the_diagram,
)

PERIOD: Quantity[theory.Periodicity] = Quantity(
    name="period",
    kind=Chain,
    title="Period",
    convention="The period of a state is the gcd of the lengths of the paths back to it.",
    parameters=(STATE.optional(),),
    exact=theory.period,
    value=lambda work: Rational(work.period),
    floats=floats.period,
    explain=explain.period,
    steps=mistakes.period_in_words,
    plot=pictures.on_the_diagram,
    in_report=True,
)

IS_IRREDUCIBLE: Quantity[Classification] = Quantity(
    name="is_irreducible",
    kind=Chain,
    title="Is the chain irreducible?",
    convention="A chain is irreducible if every state can be reached from every other.",
    exact=classes.classify,
    value=lambda work: work.is_irreducible,
    floats=floats.is_irreducible,
    explain=explain.is_irreducible,
    steps=mistakes.with_a_reason,
    plot=pictures.on_the_diagram,
)

IS_APERIODIC: Quantity[theory.RecurrentPeriods] = Quantity(
    name="is_aperiodic",
    kind=Chain,
    title="Is the chain aperiodic?",
    convention="A chain is aperiodic if every recurrent class has period 1.",
    exact=theory.recurrent_periods,
    value=lambda work: work.is_aperiodic,
    floats=floats.is_aperiodic,
    explain=explain.is_aperiodic,
    steps=mistakes.with_a_reason,
    plot=pictures.on_the_diagram,
)

IS_ERGODIC: Quantity[theory.RecurrentPeriods] = Quantity(
    name="is_ergodic",
    known_as="is_regular is_primitive",
    kind=Chain,
    title="Is the chain ergodic?",
    convention="A chain is ergodic if it is irreducible and aperiodic.",
    exact=theory.recurrent_periods,
    value=lambda work: work.is_ergodic,
    floats=floats.is_ergodic,
    explain=partial(explain.is_aperiodic, ergodic=True),
    steps=mistakes.with_a_reason,
    plot=pictures.on_the_diagram,
)

IS_ABSORBING: Quantity[Classification] = Quantity(
    name="is_absorbing",
    kind=Chain,
    title="Is the chain absorbing?",
    convention="A chain is absorbing if every state can reach a state that is never left.",
    exact=classes.classify,
    value=lambda work: work.is_absorbing,
    floats=floats.is_absorbing,
    explain=explain.is_absorbing,
    steps=mistakes.with_a_reason,
    plot=pictures.on_the_diagram,
)

CANONICAL_FORM: Quantity[theory.CanonicalForm] = Quantity(
    name="canonical_form",
    kind=Chain,
    title="Canonical form",
    convention="The transient states come first, and then each closed class in turn.",
    exact=theory.canonical_form,
    value=lambda work: work.P,
    floats=floats.canonical_form,
    explain=explain.canonical_form,
    steps=mistakes.canonical_form,
    measure="probability",
)

CYCLIC_CLASSES: Quantity[theory.Periodicity] = Quantity(
    name="cyclic_classes",
    kind=Chain,
    title="Cyclic classes",
    convention="The parts of a class in the order of their visits, from the one with the first "
    "state.",
    parameters=(STATE.optional(),),
    exact=theory.period,
    value=lambda work: work.cyclic_classes,
    floats=floats.cyclic_classes,
    explain=explain.cyclic_classes,
    steps=mistakes.cyclic_classes,
    plot=pictures.on_the_diagram,
)

CONTINUOUS_CLASSES = settled_by_the_jumps(CLASSES)
CONTINUOUS_RECURRENT_CLASSES = settled_by_the_jumps(RECURRENT_CLASSES)
CONTINUOUS_TRANSIENT_STATES = settled_by_the_jumps(TRANSIENT_STATES)
CONTINUOUS_IS_IRREDUCIBLE = settled_by_the_jumps(IS_IRREDUCIBLE)
CONTINUOUS_IS_ABSORBING = settled_by_the_jumps(IS_ABSORBING)
