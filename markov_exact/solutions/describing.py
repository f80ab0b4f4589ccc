"""A model in words, tables and matrices, as a problem would state it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, singledispatch

from markov_exact.algebra.matrices import Matrix
from markov_exact.algebra.scalars import Rational
from markov_exact.errors import LimitError
from markov_exact.models.base import Model
from markov_exact.models.branching import Branching
from markov_exact.models.chains import Chain, ContinuousChain, HiddenChain, WebGraph
from markov_exact.models.processes import NO_DISCOUNT, DecisionProcess, RewardProcess
from markov_exact.notation.decimals import places_of
from markov_exact.notation.labels import name_text
from markov_exact.notation.tree import Exact, Power, Product, Symbol
from markov_exact.solutions.blocks import (
    Block,
    Figure,
    Paragraph,
    Picture,
    Steps,
    equation,
    say,
    table,
)
from markov_exact.solutions.by_hand.remarks import is_short
from markov_exact.solutions.expressions import Name, Verbatim
from markov_exact.solutions.gridworlds import cells_of, describe_gridworld
from markov_exact.solutions.phrases import MAX_STATES_SHOWN, counted, named, noun, the, written
from markov_exact.solutions.settings import Notation

MAX_TABLE_ROWS = 30
MAX_STATES_DRAWN = 8
MAX_ACTIONS_DRAWN = 5
TALLEST_DIAGRAM = 340  # points; a larger one would crowd out the working
MAX_STATES_LISTED = 5
MAX_TRANSITIONS_A_STATE = 3  # on average; a denser diagram is a tangle
MAX_ARROWS = 14  # between different states, as on a line of 8
LONGEST_ENTRY = 12  # characters, in a matrix that only repeats the rules


def describe(
    model: Model, notation: Notation, figures: Iterable[Block] = (), *, brief: bool = False
) -> Steps:
    """The model beside its diagram, and the abbreviations that formulas about it may use.

    If `brief`, a large matrix that only repeats the rules is left out.
    """
    if model.story:
        yield say(model.story.words, *model.story.facts)
    elif model.rules:
        from markov_exact.solutions.describing_rules import describe_rules  # few models need it

        yield from describe_rules(model)
    if brief and _rules_suffice(model):
        kind = "transition matrix $P$" if isinstance(model, Chain) else "generator $G$"
        yield say(f"These rules give the {kind}, on {{}}.", counted(model.states, "state"))
        yield from figures
    elif model.states or isinstance(model, Branching):
        blocks = list(statement(model, notation))
        displays = (k for k, block in enumerate(blocks, 1) if not isinstance(block, Paragraph))
        place = next(displays, len(blocks))
        yield from (*blocks[:place], *figures, *blocks[place:])
    if let := model.assumptions.let:
        meanings = [equation(Name(name_text(name), x), Verbatim(x)) for name, x in let.items()]
        yield say("We write {}.", meanings)


def _matrix_of(model: Model) -> Matrix | None:
    if isinstance(model, Chain | ContinuousChain):
        return model.P if isinstance(model, Chain) else model.G
    return None


def _rules_suffice(model: Model) -> bool:
    if not (model.rules and model.rules.give_steps) or (M := _matrix_of(model)) is None:
        return False
    n, entries = len(model.states), M.nonzero()
    return n > MAX_STATES_DRAWN or (n > MAX_STATES_LISTED and not is_short(entries, LONGEST_ENTRY))


def diagram_of(model: Model, wanted: bool | None, notation: Notation | None = None) -> Steps:
    """The state diagram. Unless it was asked for, only a small and legible one is drawn."""
    is_small = 0 < len(model.states) <= MAX_STATES_DRAWN and not cells_of(model)
    if isinstance(model, DecisionProcess):  # whose table says it all, unless the picture is plain
        pairs = sum(map(len, model.choices.values()))
        is_small &= pairs <= MAX_ACTIONS_DRAWN and not set(model.actions) & set(model.states)
    elif is_small and (M := _matrix_of(getattr(model, "chain", model))) is not None:
        is_discrete = not isinstance(model, ContinuousChain)
        loops = [s == t for s, row in M.rows() for t in row if s != t or is_discrete]
        is_small = len(loops) <= MAX_TRANSITIONS_A_STATE * len(model.states)
        is_small &= loops.count(False) <= MAX_ARROWS
    if wanted or (wanted is None and is_small):
        yield Figure(
            _Drawing(model, bool(wanted), notation.numbers == "decimals" if notation else None),
            only_beside=not wanted and isinstance(model, DecisionProcess),
        )


@dataclass(frozen=True, eq=False)
class _Drawing:
    """Drawn once, when it is first needed. Unlike a closure, it pickles."""

    model: Model
    is_wanted: bool
    decimals: bool | None

    def __call__(self) -> Picture | None:
        return self._picture

    @cached_property
    def _picture(self) -> Picture | None:
        from markov_exact.plots import diagram

        try:
            picture = diagram(self.model, decimals=self.decimals)
        except LimitError:
            if self.is_wanted:
                raise
            return None
        tallest: float = TALLEST_DIAGRAM
        if isinstance(self.model, DecisionProcess):  # which stands beside a low table
            tallest = min(tallest, 0.8 * picture.size.real)
        return picture if self.is_wanted or picture.size.imag <= tallest else None


@singledispatch
def statement(model: Model, notation: Notation) -> Steps:
    """The model's own part of a problem. Each kind of model registers one."""
    raise NotImplementedError(f"no description of a {model.noun}")


def _matrix(letter: str, M: Matrix, chain: str, kind: str, n: Notation) -> Steps:
    if len(M.labels) > MAX_STATES_SHOWN:
        yield say(
            f"The {chain} has {{}}. Its {kind} ${letter}$ is too large to print.",
            counted(M.labels, "state"),
        )
    else:
        yield say(f"The {chain} has the {kind}{' (from column to row)' * n.by_columns}")
        yield written(letter, M)
    if n.by_columns:
        yield say(f"We write ${letter}(s, t)$ for the entry from $s$ to $t$, in column $s$.")


@statement.register
def _chain(model: Chain, notation: Notation) -> Steps:
    yield from _matrix("P", model.P, "chain", "transition matrix", notation)


@statement.register
def _continuous(model: ContinuousChain, notation: Notation) -> Steps:
    yield from _matrix("G", model.G, "continuous-time chain", "generator", notation)


@statement.register
def _hidden(model: HiddenChain, notation: Notation) -> Steps:
    yield from _matrix("P", model.chain.P, "hidden chain", "transition matrix", notation)
    if len(model.states) <= MAX_STATES_SHOWN:
        seen = model.emissions
        yield say("The initial distribution, and the probability of each observation:")
        yield table(
            ["State", "Initial", *seen.columns],
            ([s, model.initial[s], *seen.full_row(s).values()] for s in model.states),
        )


@statement.register
def _web(model: WebGraph, notation: Notation) -> Steps:
    yield say(
        "The web has {}, and the damping is {}.", counted(model.states, "page"), model.damping
    )
    if len(model.states) <= MAX_TABLE_ROWS:
        links = (
            [s, named([t if k == 1 else say("{} (weight {})", t, k) for t, k in row.items()])]
            for s, row in model.links.rows()
        )
        yield table(["Page", "Links to"], links)


@statement.register
def _reward_process(model: RewardProcess, notation: Notation) -> Steps:
    yield from _chain(model.chain, notation)
    payment, rewards = noun(model), model.rewards
    discount = _discount(model, notation)
    if len(model.states) > MAX_STATES_SHOWN:
        yield discount
    elif any(rewards.by_move.nonzero()):
        yield discount + say(f"The {payment} of each step is")
        paid = {s: {t: rewards.paid(s, t) for t in row} for s, row in model.chain.P.rows()}
        yield written("r", Matrix(paid))
    else:
        when = "entering" if rewards.entering else "leaving"
        words = discount + say(f"The {payment} for {when} a state is")
        if len(model.states) <= MAX_STATES_LISTED:
            amounts = [say("{} for {}", x, the(s)) for s, x in rewards.by_state.items()]
            yield words + say("{}.", amounts)
        else:
            yield words
            yield table(
                ["State", *model.states], [[payment.capitalize(), *rewards.by_state.values()]]
            )


@statement.register
def _decision_process(model: DecisionProcess, notation: Notation) -> Steps:
    if world := describe_gridworld(model, _discount(model, notation)):
        yield from world
        return
    opening = say("The decision process has {}.", counted(model.states, "state"))
    if terminal := [s for s in model.states if s not in model.choices]:
        opening += say("It stops in state {}, where nothing more is paid.", named(terminal, "or"))
    opening += _discount(model, notation)
    pairs = [(s, a) for s, actions in model.choices.items() for a in actions]
    if len(pairs) > MAX_TABLE_ROWS or len(model.states) > MAX_STATES_SHOWN:
        yield opening if model.rules else opening + say("Its actions are {}.", named(model.actions))
        return
    yield opening + say(
        f"Each action has a mean {noun(model)} $r(s, a)$, and probabilities for the next state:"
    )
    yield table(
        ["State", "Action", say("$r(s, a)$"), *(say("to {}", t) for t in model.states)],
        ([s, a, model.r[a][s], *model.P[a].full_row(s).values()] for s, a in pairs),
    )


@statement.register
def _branching(model: Branching, notation: Notation) -> Steps:
    x = model.offspring
    opening = say(
        "A population starts with {} in generation 0. Each has children independently of the rest.",
        say("$Z_0 =$ {}", counted(model.founders, "individual")),
    )
    if not model.name:
        rows = ([k, p] for k, p in x.items() if p)
        yield from (opening, table(["Children", "Probability"], rows))
    elif model.name == "geometric":
        power = Product((Exact(x["p"]), Power(Exact(1 - x["p"]), Symbol("k"))))
        yield opening + say("There are $k = 0, 1, 2, …$ children with probability {}.", power)
    elif model.name == "poisson":
        yield opening + say("Their number is Poisson, with mean {}.", x["mean"])
    else:
        trials = counted(int(str(x.get("n", 1))), "trial")
        yield opening + say("Their number is binomial, from {} of probability {}.", trials, x["p"])


def _discount(model: RewardProcess | DecisionProcess, notation: Notation) -> Paragraph:
    if model.gamma == NO_DISCOUNT:
        return say("No discount is given.")
    if model.gamma == 1:
        return say("Nothing is discounted.")
    gamma, was_decimal = model.gamma, "decimals" in model.assumptions.numerals
    was_decimal &= isinstance(gamma, Rational) and bool(places_of(gamma))
    line = equation(Name(notation.discount, gamma), gamma, decimal=was_decimal)
    return say("The discount is {}.", line)
