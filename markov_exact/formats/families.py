"""The standard chains of a course, as rules or transitions. `api/families.py` describes each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from markov_exact.algebra.entries import INFINITY, Entry, Infinity, symbols_in
from markov_exact.algebra.scalars import Rational, Scalar, symbol, total
from markov_exact.algebra.scalars import size as bits_in
from markov_exact.errors import LimitError, ModelError, listed
from markov_exact.formats.recipes import Ingredients, Size, require_few
from markov_exact.limits import MAX_FAMILY_BITS
from markov_exact.models.base import State, Story, substituted
from markov_exact.models.loose import as_plain, is_list, is_nested, one_or_many, read_flag
from markov_exact.models.names import Names
from markov_exact.models.outcomes import Outcome, merged
from markov_exact.models.rules.draws import REST
from markov_exact.models.validation import is_negative, require_distribution
from markov_exact.notation.labels import label_text
from markov_exact.notation.printing import plain, show

Data = dict[str, object]
START = "start"
MAX_ENTRIES_TOLD = 16


def gamblers_ruin(given: Ingredients, size: object, p: object = "p", q: object = None) -> Data:
    N, (win, loss) = given.size("size", size), _stakes(given, p, q)
    x, d = given.new_name("x"), given.new_name("d")
    is_drawn = win + loss != 1
    story = Story(
        "In each round a gambler wins 1 with probability {} and loses 1 with probability {}"
        + "; otherwise the round is drawn" * is_drawn
        + ". The state is the gambler's fortune, and play stops when it is 0 or {}.",
        [win, loss, N],
    )
    return {
        "story": story if N != INFINITY else None,
        **_counting(x, "the gambler's fortune", N, transitions=2 + is_drawn),
        "draw": {d: {1: win, -1: loss} | ({0: REST} if is_drawn else {})},
        "next": {x: f"{x} + {d}"},
        "stop": f"{x} = 0" if N == INFINITY else f"{x} = 0 or {x} = {plain(N)}",
    }


def _stakes(given: Ingredients, p: object, q: object) -> tuple[Scalar, Scalar]:
    """The probabilities of winning and of losing a round."""
    win = given.probability("p", p)
    return win, 1 - win if q is None else given.probability("q", q)


def _counting(x: str, meaning: str, N: Size, transitions: int) -> Data:
    """The variable x from 0 to N, each of whose values has up to so many transitions."""
    if isinstance(N, Rational):
        require_few(transitions * int(N))
    assume = {"assume": [f"{plain(N)} >= 1"]} if symbols_in(N) else {}
    return {"variables": {x: f"0 to {plain(N)}"}, "meaning": {x: meaning}, **assume}


def _factor(x: Entry) -> str:
    return text if (text := plain(x)).isalnum() else f"({text})"


def birth_death(
    given: Ingredients,
    size: object,
    birth: object = "p",
    death: object = "q",
    continuous: object = False,
) -> Data:
    N = given.size("size", size)
    if "n" in symbols_in(N):
        raise ModelError("Here n is the state; give the size another letter, such as N.")
    tables: dict[str, object] = {}
    up, down = (
        _by_state(given, name, rule, N, first, tables)
        for name, rule, first in (("birth", birth, 0), ("death", death, 1))
    )
    d, is_continuous = given.new_name("d"), read_flag(continuous)
    data = _counting("n", "the size of the population", N, transitions=3 - is_continuous)
    data |= {"let": tables} if tables else {}
    if isinstance(N, Rational) and (N <= MAX_ENTRIES_TOLD or not tables):
        data["story"] = _population_story(given, N, birth, death, is_continuous)
    if is_continuous:
        data |= {"events": {d: {1: up, -1: down}}, "given": _within(f"n + {d}", N)}
    else:
        up += f" if n < {plain(N)} else 0" * (N != INFINITY)
        data["draw"] = {d: {1: up, -1: f"{down} if n > 0 else 0", 0: REST}}
    return data | {"next": {"n": f"n + {d}"}}


def _population_story(
    given: Ingredients, N: Rational, birth: object, death: object, is_continuous: bool
) -> Story:
    measure = "at rate" if is_continuous else "with probability"
    parts, facts = [], list[object]([N])
    for change, rule, sizes in (("grows", birth, [0, N - 1]), ("shrinks", death, [1, N])):
        rates = [given.rate(change, x) for x in (as_plain(rule) if is_nested(rule) else [rule])]
        parts.append(
            f"{change} by 1 {measure} {', '.join(['{}'] * len(rates))} for $n =$ {{}} to {{}}"
        )
        facts += [*rates, *sizes]
    rest = "" if is_continuous else " Otherwise it stays as it is."
    return Story(
        f"The state is the size $n$ of a population, from 0 to {{}}. It {parts[0]}, and it "
        f"{parts[1]}.{rest}",
        facts,
    )


def _within(formula: str, N: Size) -> str:
    return f"{formula} >= 0" if N == INFINITY else f"0 <= {formula} <= {plain(N)}"


def _by_state(
    given: Ingredients, name: str, rule: object, N: Size, first: int, tables: dict[str, object]
) -> str:
    """A formula in the state n. A list, with an entry from the `first` state on, joins `tables`."""
    if not is_nested(rule):
        return plain(given.rate(name, rule))
    if not isinstance(N, Rational):
        raise ModelError("For a general size, give `birth` and `death` as formulas in the state n.")
    if not is_list(rule := as_plain(rule)) or len(rule) != N:
        raise ModelError(
            f"`{name}` needs a list of {N} entries, for the states {first} to {N - 1 + first}, "
            "or one formula in n."
        )
    entries = {n: given.rate(name, x) for n, x in enumerate(rule, first)}
    tables[table := given.new_name(f"{name}s")] = entries
    return f"{table}(n)"


def ehrenfest(given: Ingredients, size: object, p: object = None) -> Data:
    if (N := given.size("size", size)) == INFINITY:
        raise ModelError("`size` cannot be infinite here; give a whole number or a symbol.")
    into, out = ("", "") if p is None else (f"{_factor(x)}*" for x in _stakes(given, p, None))
    x, d = given.new_name("x"), given.new_name("d")
    moves = {1: f"{into}({plain(N)} - {x})/{_factor(N)}", -1: f"{out}{x}/{_factor(N)}"}
    fate = "put into the first urn with probability {}, or else into the second"
    story = Story(
        "Two urns hold {} balls between them. At each step one ball is picked at random and "
        + (fate if into else "moved to the other urn")
        + ". The state is the number of balls in the first urn.",
        [N, *(_stakes(given, p, None) if into else ())],
    )
    return {
        "story": story,
        **_counting(x, "the number of balls in the first urn", N, transitions=2 + bool(into)),
        "draw": {d: moves | ({0: REST} if into else {})},
        "next": {x: f"{x} + {d}"},
    }


def queue(
    given: Ingredients,
    capacity: object,
    arrival: object = "lambda",
    service: object = "mu",
    servers: object = 1,
) -> Data:
    c = given.size("servers", servers)
    K = given.size("capacity", capacity, least=int(c) if isinstance(c, Rational) else 1)
    up, down = given.rate("arrival", arrival), given.rate("service", service)
    x, d = given.new_name("x"), given.new_name("d")
    busy = "" if c == 1 else f"*{x}" if c in (K, INFINITY) else f"*min({x}, {plain(c)})"
    data = _counting(x, "the number of customers, with those being served", K, transitions=2)
    if symbols_in(c):
        data["assume"] = [f"1 <= {plain(c)} <= {plain(K)}"]
    story = Story(
        "Customers arrive at rate {}, and "
        + ("one server serves them" if c == 1 else "each of {} servers serves")
        + " at rate {}. The state is the number present, including those being served. An arrival "
        "who finds {} there is lost.",
        [up, *[c] * (c != 1), down, K],
    )
    return data | {
        "story": story if K != INFINITY else None,
        "events": {d: {1: up, -1: _factor(down) + busy if busy else down}},
        "given": _within(f"{x} + {d}", K),
        "next": {x: f"{x} + {d}"},
    }


def wright_fisher(
    given: Ingredients, size: object, u: object = 0, v: object = 0, s: object = 0
) -> Data:
    if isinstance(N := given.size("size", size), Infinity):
        raise ModelError("`size` cannot be infinite here; give a whole number.")
    u, v, s = given.probability("u", u), given.probability("v", v), given.number("s", s)
    if s == -1 or is_negative(1 + s):
        raise ModelError(f"`s` is {show(s)}; the fitness 1 + s must be positive.", found=s)
    x, y = given.new_name("x"), given.new_name("y")
    selected = symbol(x) * (1 + s) / (N + symbol(x) * s)
    share = selected * (1 - u) + (1 - selected) * v
    count = int(N) if isinstance(N, Rational) else 1
    data = _counting(x, "the number of genes of type A", N, transitions=count)
    # Each of N² entries is a product of N such factors.
    if count**3 * bits_in(substituted(share, {x: Rational(count - 1)})) > MAX_FAMILY_BITS:
        raise LimitError("The entries of this model would be too long; make `size` smaller.")
    data["story"] = Story(
        "A population has {} genes, each of type A or a. Each gene of the next generation copies "
        "one that is picked at random"
        + ", where A has the relative fitness {}" * bool(s)
        + ". The copy mutates from A to a with probability {}, and from a to A with probability {}"
        * bool(u or v)
        + ". The state is the number of genes of type A.",
        [N, *[1 + s] * bool(s), u, v],
    )
    return data | {"draw": {y: f"binomial({plain(N)}, {plain(share)})"}, "next": {x: y}}


def random_walk(given: Ingredients, graph: object, directed: object = None) -> Data:
    nodes, edges, from_each_end = _edges(graph)
    one_way = from_each_end if directed is None else read_flag(directed)
    transitions = [
        Outcome(s, None, t, given.rate(f"the weight of {s} to {t}", w)) for s, t, w in edges
    ]
    # Where each node lists its own edges, one that both ends list is still one edge.
    own = merged(transitions)[0].get(None, {}) if from_each_end else {}
    for s, _, t, w, _ in [] if one_way else [*transitions]:
        if s not in own.get(t, ()):
            transitions += [Outcome(t, None, s, w)] * (s != t)
        elif own[s].get(t) != own[t][s]:
            raise ModelError(f"The edge between '{s}' and '{t}' has two weights; give it one.")
    weights = merged(transitions)[0].get(None, {})
    rows = {}
    for s in dict.fromkeys([*nodes, *(end for edge in edges for end in edge[:2])]):
        if not (degree := total(weights.get(s, {}).values())):
            raise ModelError(f"No edge leaves '{s}'; add one, or a loop to stay there.", state=s)
        rows[s] = {t: w / degree for t, w in weights[s].items()}
    return {"transitions": rows, "story": _walk_story(weights, one_way)}


def _walk_story(weights: Mapping[State, Mapping[State, Scalar]], one_way: bool) -> Story:
    place = {s: k for k, s in enumerate(weights)}
    one_way = one_way and any(
        weights[t].get(s) != w for s in weights for t, w in weights[s].items() if t in weights
    )
    edges = [
        (s, t, w) for s in weights for t, w in weights[s].items() if one_way or place[s] <= place[t]
    ]
    is_weighted = any(w != 1 for *_, w in edges)
    words, facts = "{} edges", list[object]([len(edges)])
    if len(edges) <= MAX_ENTRIES_TOLD:
        each = f"{{}}{' → ' if one_way else '–'}{{}}" + " (weight {})" * is_weighted
        words = "the edges " + ", ".join([each] * len(edges))
        facts = [
            x for s, t, w in edges for x in (label_text(s), label_text(t), w)[: 2 + is_weighted]
        ]
    odds = (
        "with probabilities proportional to their weights" if is_weighted else "each equally likely"
    )
    return Story(
        f"A random walk moves on a graph with {words}. At each step it leaves its node by one of "
        f"the edges there, {odds}.",
        facts,
    )


def _edges(graph: Any) -> tuple[Iterable[State], list[tuple[State, State, object]], bool]:
    """The nodes, the edges (s, t, weight), and whether each is listed from its own start."""
    if hasattr(graph, "is_directed"):  # NetworkX
        return graph, list(graph.edges(data="weight", default=1)), graph.is_directed()
    if isinstance(graph, Mapping):
        edges = []
        for s, out in graph.items():
            if not is_nested(out):
                raise ModelError(f"Found '{out}' for '{s}'; list its neighbours: [a, b].", state=s)
            pairs = out.items() if isinstance(out, Mapping) else ((t, 1) for t in out)
            edges += [(s, t, weight) for t, weight in pairs]
        return graph, edges, True
    if not is_list(graph) or not all(is_list(edge) and len(edge) in (2, 3) for edge in graph):
        raise ModelError(
            "Give the graph as a list of edges [a, b] or [a, b, weight], as a mapping from each "
            "node to its neighbours, or as a NetworkX graph."
        )
    rows = [edge for edge in graph if isinstance(edge, list) and len(edge) == len(graph)]
    if len(rows) == len(graph) > 0 and all(str(x)[:1].isdigit() for row in rows for x in row):
        raise ModelError(
            "This could be a list of edges or an adjacency matrix. Write the edges as tuples, or "
            "map each node to its neighbours; a matrix is a chain with `normalize` set."
        )
    return (), [(s, t, rest[0] if rest else 1) for s, t, *rest in graph], False


def pattern(given: Ingredients, patterns: object, p: object = "1/2") -> Data:
    goals = [str(goal) for goal in one_or_many(patterns)]
    if isinstance(p, Mapping):
        distribution = {str(face): given.probability(str(face), x) for face, x in p.items()}
        require_distribution(distribution, "of the letters")  # type: ignore[arg-type]
    else:
        distribution = dict(zip("HT", _stakes(given, p, None), strict=True))
    _require_fair_race(goals, distribution)
    prefixes = dict.fromkeys(goal[:k] for goal in goals for k in range(len(goal)))
    states = dict.fromkeys([*sorted(prefixes, key=len), *goals])
    steps = []
    for s in prefixes:
        for face, x in distribution.items():
            seen = s + face
            useful = next(seen[k:] for k in range(len(seen) + 1) if seen[k:] in states)
            steps.append(Outcome(s or START, None, useful or START, x))
    faces = (", " if len(distribution) > 2 else " and ").join(
        ["{} with probability {}"] * len(distribution)
    )
    story = Story(
        f"Independent tosses show {faces}, until {' or '.join(['{}'] * len(goals))} appears. The "
        f"state is the longest run of latest tosses with which {'a' if goals[1:] else 'the'} "
        f"pattern begins, or “{START}” if there is none.",
        [*(x for face in distribution.items() for x in face), *goals],
    )
    names, transitions = [s or START for s in states], merged(steps)[0][None]
    return {"states": names, "transitions": transitions, "absorbing": goals, "story": story}


def _require_fair_race(goals: list[str], distribution: Mapping[str, Scalar]) -> None:
    if not goals or not all(goals) or any(len(face) != 1 for face in distribution):
        raise ModelError("Give a pattern such as HTH, in which each character is one toss.")
    Names("pattern", goals)  # refuses a repeat
    for goal in goals:
        if strange := [face for face in goal if face not in distribution]:
            raise ModelError(
                f"The pattern {goal} holds '{strange[0]}', but a toss gives "
                f"{listed(distribution)}. For other letters, let `p` map each to its probability.",
                found=strange[0],
            )
        if inside := [other for other in goals if other != goal and other in goal]:
            raise ModelError(
                f"{goal} holds {inside[0]}, so it can never come first; take one of them out."
            )


FAMILIES: dict[str, Callable[..., Data]] = {
    build.__name__: build
    for build in (gamblers_ruin, birth_death, ehrenfest, random_walk, pattern, wright_fisher, queue)
}
