"""Models for the tests of solutions: textbook ones, and made-up ones that strain the page."""

import markov_exact as mx

AWKWARD = ["50%", "a_b", "R&D", r"\input{x}", "<b>", "Übung", "$x^2$", "#~|`*[]", "日本", "→"]


def walk(n, p="1/2", absorbing=True, **more):
    """A walk on 0..n that steps up with probability p."""
    rows = {i: {i - 1: f"1 - ({p})", i + 1: p} for i in range(1, n)}
    ends = ({0: 1}, {n: 1}) if absorbing else ({0: f"1 - ({p})", 1: p}, {n - 1: 1})
    return mx.from_data({"transitions": {0: ends[0], **rows, n: ends[1]}, **more})


def land_of_oz():
    """Grinstead and Snell, Introduction to Probability, chapter 11."""
    rows = [["1/2", "1/4", "1/4"], ["1/2", 0, "1/2"], ["1/4", "1/4", "1/2"]]
    return mx.MarkovChain(rows, states=["Rain", "Nice", "Snow"])


def study():
    return mx.from_data(
        {
            "states": ["Review", "Practice", "Mastery"],
            "actions": ["Consolidate", "Challenge"],
            "transitions": {
                "Consolidate": [["3/5", "2/5", 0], [0, "4/5", "1/5"], [0, 0, 1]],
                "Challenge": [["1/5", "4/5", 0], ["1/4", "1/4", "1/2"], [0, "1/5", "4/5"]],
            },
            "rewards": {"Consolidate": [1, 2, 3], "Challenge": [0, 3, 5]},
            "discount": "gamma",
        }
    )


MIXED = {
    "Review": {"Challenge": "p", "Consolidate": "1 - p"},
    "Practice": "Challenge",
    "Mastery": "Challenge",
}


def gridworld(discount="9/10"):
    """A 5 × 5 grid whose walls cost 1, with two cells that pay and send the walker away."""
    moves = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
    jumps = {(0, 1): ((4, 1), 10), (0, 3): ((2, 3), 5)}
    cells = {(i, j): f"{i},{j}" for i in range(5) for j in range(5)}
    transitions, rewards = {a: {} for a in moves}, {a: {} for a in moves}
    for (i, j), s in cells.items():
        for a, (di, dj) in moves.items():
            step = ((i + di, j + dj), 0) if (i + di, j + dj) in cells else ((i, j), -1)
            cell, rewards[a][s] = jumps.get((i, j), step)
            transitions[a][s] = {cells[cell]: 1}
    data = {"states": list(cells.values()), "transitions": transitions, "rewards": rewards}
    return mx.from_data(data | {"actions": list(moves), "discount": discount})


def ring(names, **more):
    """Each state stays, or steps one or two places on; the last absorbs."""
    rows = {
        s: {s: "1/3", names[i + 1]: "1/2", names[i - 1] if i else names[2]: "1/6"}
        for i, s in enumerate(names[:-1])
    }
    return mx.from_data(
        {"states": names, "transitions": rows | {names[-1]: {names[-1]: 1}}, **more}
    )
