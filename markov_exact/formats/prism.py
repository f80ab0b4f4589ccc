"""Models in the PRISM language, which the model checkers PRISM and Storm read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import ONE, Rational, Scalar, denominator, terms, total
from markov_exact.errors import QuestionError
from markov_exact.models.base import Model, State
from markov_exact.models.chains import ContinuousChain
from markov_exact.models.outcomes import outcomes_of
from markov_exact.models.processes import NO_DISCOUNT, DecisionProcess
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import Printer, plain, show

# The words of both tools, and the names that the export itself uses.
_TAKEN = """A C E F G I P R S U W X Pmax Pmin Rmax Rmin bool ceil clock const ctmc ctmdp deadlock
double dtmc endinit endinvariant endmodule endobservables endplayer endrewards endsystem false
filter floor formula func global init int invariant label log ma main max mdp min mod module
nondeterministic observable observables of player pomdp popta pow prob probabilistic pta rate
rewards round s smg stochastic system true"""


def prism_text(model: Model, start: State | None) -> str:
    """One module whose variable s numbers the states. Without `start`, every state is initial."""
    steps = [(key, list(run)) for key, run in groupby(outcomes_of(model), lambda x: x[:2])]
    index = {s: i for i, s in enumerate(model.states)}
    taken = set(_TAKEN.split())
    used = {name for _, run in steps for x in run for y in x[3:] for name in _symbols(y)}
    constants = _identifiers(sorted(used), "x", taken)
    actions = _identifiers(getattr(model, "actions", ()), "a", taken)
    labels = _identifiers(model.states, "s", set(_TAKEN.split()))
    commands, rewards = [], []
    for (s, a), run in steps:
        guard = f"[{actions.get(a, '')}] s={index[s]}"
        updates = (f"{_written(x.probability, constants)}:(s'={index[x.next_state]})" for x in run)
        commands.append(f"  {guard} -> {' + '.join(updates)};")
        if mean := total(x.probability * x.reward for x in run):
            place = guard if actions else f"s={index[s]}"
            rewards.append(f"  {place} : {_written(mean, constants)};")
    kind = {ContinuousChain: "ctmc", DecisionProcess: "mdp"}.get(type(model), "dtmc")
    left = {s for (s, _), _ in steps}
    commands += [f"  [] s={i} -> 1:(s'={i});" for s, i in index.items() if s not in left]
    initial = "" if start is None else f" init {index[start]}"
    paid = "cost" if getattr(model, "minimize", False) else "reward"
    parts = [
        list(_remarks(model)),
        [kind],
        [f"const double {name};{_meaning(own, name)}" for own, name in constants.items()],
        ["module main", f"  s : [0..{len(index) - 1}]{initial};", "", *commands, "endmodule"],
        ["init true endinit"] * (start is None),
        [f'rewards "{paid}"', *rewards, "endrewards"] * bool(rewards),
        [f'label "{name}" = s={index[s]};{_meaning(s, name)}' for s, name in labels.items()],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part) + "\n"


def _remarks(model: Model) -> Iterator[str]:
    if (gamma := getattr(model, "gamma", ONE)) not in (ONE, NO_DISCOUNT):
        yield f"// The discount, {plain(gamma)}, is not part of a PRISM model."
    conditions = [c for c in model.domain.conditions if set(c.symbols) != {"discount"}]
    if model.symbols and conditions:
        yield f"// For {Printer().conditions_text(conditions)}."


def _identifiers(names: Iterable[Label], prefix: str, taken: set[str]) -> dict[Label, str]:
    """A name that needs no change keeps its identifier, whatever comes before it."""
    found = {}
    for name in names:
        word = re.sub(r"(?<![\w)])[-−](?=[\w.])", "minus_", str(name))
        word = re.sub(r"[^A-Za-z0-9]+", "_", word).strip("_")
        found[name] = word if word[:1].isalpha() else prefix + word
    for name in sorted(found, key=lambda own: found[own] not in (str(own), f"{prefix}{own}")):
        while found[name] in taken:
            found[name] += "_"
        taken.add(found[name])
    return found


def _meaning(name: Label, identifier: str) -> str:
    return "" if identifier in (str(name), f"s{name}") else f" // {label_text(name)}"


def _symbols(x: Scalar) -> list[str]:
    generators = getattr(x, "generators", ())
    if any(g.kind != "symbol" for g in generators):
        raise QuestionError(
            f"The PRISM language has no exact form for {show(x)}; use a symbol or a fraction.",
            found=x,
        )
    return [g.name for g in generators]


def _written(x: Scalar, constants: Mapping[Label, str]) -> str:
    if isinstance(x, Rational):
        # PRISM's integers have 32 bits, so a longer one is written as a decimal.
        top, bottom = (str(n) if abs(n) < 2**31 else f"{n}.0" for n in (x.p, x.q))
        return top if x.q == 1 else f"{top}/{bottom}"
    if (divisor := denominator(x)) != 1:
        return f"{_written(x * divisor, constants)}/{_written(divisor, constants)}"
    text = ""
    for c, powers in sorted(terms(x), key=lambda term: term[0] < 0):
        factors = [constants[g.name] for g, k in powers.items() for _ in range(k)]
        number = [_written(abs(c), constants)] * (abs(c) != 1 or not factors)
        text += ("-" if c < 0 else "+") + "*".join(number + factors)
    return f"({text.removeprefix('+')})"
