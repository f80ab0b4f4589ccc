"""Arrows that go around the states, and labels that touch nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from markov_exact.plots.diagrams.geometry import (
    Bezier,
    Floats,
    Oval,
    Points,
    arc,
    box_distances,
    loop,
    reach,
    turn,
    unit,
)
from markov_exact.plots.diagrams.graphs import Graph, Move
from markov_exact.plots.diagrams.words import Words

_ALONE = (0, 16, -16, 28, -28, 40, -40, 55, -55, 70, -70)  # bends in degrees, the nicest first
_PAIRED = (17, 28, 8, 0, 40, 55, 70, -16, -28, -40, -55)
_ALONG = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.19, 0.81, 0.12)
_GAP = 2.5  # between a label and its own arrow
_COLLISION = 1000.0


def route(graph: Graph, ovals: Sequence[Oval]) -> dict[Move, Bezier] | None:
    """Short arrows choose first, and loops last. None where one cannot avoid a node."""
    centres, halves = np.array([o.centre for o in ovals]), np.array([o.half for o in ovals])
    curves: dict[Move, Bezier] = {}
    taken: Points = np.empty(0, complex)
    for i, j in sorted(
        graph.arrows, key=lambda m: round(abs(centres[m[0]] - centres[m[1]])) or np.inf
    ):
        others = [k for k in range(len(ovals)) if k not in (i, j)]
        if i == j:
            options = _loops(ovals[i], graph.arrows[i, i], centres, taken)
        else:
            slim = min(17, 1200 / abs(centres[j] - centres[i]))  # a long pair bulges no more
            bends = (slim, *_PAIRED) if (j, i) in graph.arrows else _ALONE
            options = ((k / 2, arc(ovals[i], ovals[j], bend)) for k, bend in enumerate(bends))
        least = _COLLISION
        for cost, curve in options:
            if cost >= least:
                break
            if _hits(curve.points, centres[others], halves[others] + 5 + 5j):
                continue
            if (cost := cost + _crowding(curve.points, taken)) < least:
                least, curves[i, j] = cost, curve
        if (i, j) not in curves:
            return None
        taken = np.concatenate([taken, curves[i, j].points])
    return {move: curves[move] for move in graph.arrows}


def _loops(
    node: Oval, label: Words | None, centres: Points, taken: Points
) -> Iterator[tuple[float, Bezier]]:
    """Loops by cost: best where they and their labels have room, outwards and upright."""
    outwards = node.centre - centres.mean()
    in_a_line = np.ptp(centres.imag) < 1
    half = label.size / 2 if label else 0j
    others = np.concatenate([taken, centres[centres != node.centre]])
    margins = np.where(np.arange(len(others)) < len(taken), 8, 28)
    costs = {}
    for degrees in (90, 270, 180, 0, 135, 45, 225, 315, 112, 68, 158, 22, 248, 292, 202, 338):
        facing = turn(degrees)
        spot = node.rim(facing) + facing * (20 + reach(half, facing))
        crowd = np.maximum(margins - box_distances(others - spot, half), 0).max(initial=0)
        wanted = 1j if in_a_line or abs(outwards) < 1 else unit(outwards)
        askew = 0.25 * (degrees % 90 > 0) + 0.25 * (degrees % 45 > 0)
        costs[degrees] = round(crowd + abs(facing - wanted) / 2 + askew, 3)
    return ((costs[d], loop(node, d)) for d in sorted(costs, key=costs.__getitem__))


def _hits(points: Points, centres: Points, halves: Points) -> bool:
    offsets = points[:, None] - centres
    return bool(((offsets.real / halves.real) ** 2 + (offsets.imag / halves.imag) ** 2 < 1).any())


def _squares(offsets: Points) -> Floats:
    """The squares of their lengths, which take far less time than `abs`."""
    return np.asarray(offsets.real**2 + offsets.imag**2)


def _crowding(points: Points, taken: Points) -> float:
    """A clean crossing costs about 2; running beside another arrow, or meeting its end, more."""
    middle = points.mean()
    near = taken[_squares(taken - middle) < (abs(points - middle).max() + 6) ** 2]
    near = near[_squares(points[::8, None] - near).min(axis=0) < 36**2]  # a rough sieve is cheaper
    if not len(near):
        return 0
    close = np.maximum(1 - np.sqrt(_squares(points[:, None] - near).min(axis=1)) / 6, 0)
    return float(close.sum() + 6 * (close[0] + close[-1]))


def place_labels(
    graph: Graph, ovals: Sequence[Oval], curves: Mapping[Move, Bezier], clearance: float
) -> dict[Move, complex] | None:
    """Each label beside its own arrow and clear of the others. None where there is no room."""
    halves = {move: words.size / 2 for move, words in graph.arrows.items() if words}
    rims = np.concatenate([oval.outline() for oval in ovals])
    centres, radii = np.array([o.centre for o in ovals]), np.array([o.half for o in ovals])
    options: dict[Move, tuple[Points, Floats]] = {}
    for move, half in halves.items():
        spots, costs = _spots(curves[move], half, is_loop=move[0] == move[1])
        foreign = np.concatenate([[], *(c.points for m, c in curves.items() if m != move)])
        room = _room(spots, half, foreign)
        blocked = (
            (room < clearance)
            | (_room(spots, half, rims) < 1.5)
            | (_room(spots, half, curves[move].points) < 1)
            | [_hits(spot, centres, radii) for spot in spots[:, None]]
        )
        if blocked.all():
            return None
        options[move] = spots[~blocked], (costs + np.maximum(11 - room, 0))[~blocked]
    return _without_overlap(options, halves, clearance - 1)


def _spots(curve: Bezier, half: complex, is_loop: bool) -> tuple[Points, Floats]:
    """Centres for a label, with their costs: best half way along, outside the bend or above."""
    start, end = curve.controls[0], curve.controls[3]
    bulge = curve.at(0.5) - (start + end) / 2
    best_side = bulge if abs(bulge) > 0.5 else 0.1 + 1j
    spots, costs = [], []
    for t in _ALONG[:5] if is_loop else _ALONG:
        left = 1j * unit(curve.at(t + 0.01) - curve.at(t - 0.01))
        for side in (left,) if is_loop else (left, -left):
            spots.append(curve.at(t) + side * (reach(half, side) + _GAP))
            costs.append(6 * abs(t - 0.5) + ((side / best_side).real < 0))
    return np.array(spots), np.array(costs)


def _room(spots: Points, half: complex, obstacles: Points) -> Floats:
    """For a label at each spot, the distance to the nearest obstacle."""
    near = obstacles[abs(obstacles - spots[0]) < abs(spots - spots[0]).max() + abs(half) + 12]
    return np.asarray(box_distances(spots[:, None] - near, half).min(axis=1, initial=99))


def _without_overlap(
    options: Mapping[Move, tuple[Points, Floats]], halves: Mapping[Move, complex], clearance: float
) -> dict[Move, complex] | None:
    """Those with least choice go first; then each label moves to its best place, a few times."""
    placed: dict[Move, complex] = {}
    for _ in range(4):
        worst = 0.0
        for move in sorted(options, key=lambda m: len(options[m][0])):
            spots, costs = options[move]
            others = [m for m in placed if m != move]
            gaps = box_distances(
                spots[:, None] - np.array([placed[m] for m in others], complex),
                halves[move] + np.array([halves[m] for m in others], complex),
            )
            costs = costs + (_COLLISION * (gaps < clearance) + np.maximum(9 - gaps, 0)).sum(axis=1)
            best = costs.round(3).argmin()
            placed[move], worst = complex(spots[best]), max(worst, costs[best])
        if worst < _COLLISION:
            return placed
    return None
