"""Shapes in the plane. A point is a complex number, in printer's points, with y upwards."""

from __future__ import annotations

from cmath import rect
from dataclasses import dataclass
from functools import cached_property
from math import copysign, radians
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Points: TypeAlias = NDArray[np.complex128]
Floats: TypeAlias = NDArray[np.float64]

HEAD_LENGTH = 6.5  # of an arrow


def turn(degrees: float) -> complex:
    return rect(1, radians(degrees))


def unit(z: complex) -> complex:
    return z / abs(z)


def reach(half: complex, direction: complex) -> float:
    """How far a box with these half-sides extends along a unit direction."""
    return half.real * abs(direction.real) + half.imag * abs(direction.imag)


def box_distances(offsets: Points, half: complex | Points) -> Floats:
    """From a box around 0 to each point; 0 inside it."""
    dx = np.maximum(abs(offsets.real) - half.real, 0)
    dy = np.maximum(abs(offsets.imag) - half.imag, 0)
    distances: Floats = np.hypot(dx, dy)
    return distances


def hull(points: Points) -> Points:
    """The corners of the convex hull, anticlockwise: the farthest point in each direction."""
    directions = np.exp(-2j * np.pi * np.arange(72) / 72)
    farthest = (points[:, None] * directions).real.argmax(axis=0)
    return points[list(dict.fromkeys(farthest))]


def is_inside(point: complex, corners: Points) -> bool:
    sides = np.roll(corners, -1) - corners
    return bool((((point - corners) * sides.conj()).imag >= 0).all())


@dataclass(frozen=True)
class Oval:
    centre: complex
    half: complex  # the two radii

    def radius(self, direction: Any) -> Any:
        """Towards a unit direction, or each of an array of them."""
        return 1 / abs(direction.real / self.half.real + 1j * direction.imag / self.half.imag)

    def rim(self, direction: complex) -> complex:
        return self.centre + direction * float(self.radius(direction))

    def outline(self, margin: float = 0) -> Points:
        around = np.exp(2j * np.pi * np.arange(36) / 36)
        x, y = self.half.real + margin, self.half.imag + margin
        return np.asarray(self.centre + x * around.real + 1j * y * around.imag)


@dataclass(frozen=True)
class Bezier:
    """A cubic Bézier curve, by its four points."""

    controls: tuple[complex, complex, complex, complex]

    def at(self, t: Any) -> Any:
        a, b, c, d = self.controls
        return (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d

    @cached_property
    def points(self) -> Points:
        """About 3 points apart."""
        a, b, c, d = self.controls
        count = int((abs(b - a) + abs(c - b) + abs(d - c)) / 3) + 2
        return np.asarray(self.at(np.arange(count + 1) / count))

    def with_head(self) -> tuple[Bezier, list[complex]]:
        """The shaft of an arrow along the curve, and the three corners of its head."""
        a, b, c, tip = self.controls
        back = unit(c - tip) * HEAD_LENGTH
        shaft = Bezier((a, b, c + back / 2, tip + back))
        return shaft, [tip, tip + back * (1 + 0.36j), tip + back * (1 - 0.36j)]


def arc(tail: Oval, head: Oval, bend: float) -> Bezier:
    """From rim to rim, leaving at `bend` degrees to the left of the straight line."""
    along = unit(head.centre - tail.centre)
    out, back = along * turn(bend), -along * turn(-bend)
    aside = turn(bend and copysign(max(abs(bend), 17), bend))  # keeps the ends of a pair apart
    start, end = tail.rim(along * aside), head.rim(-along / aside)
    pull = 0.36 * abs(end - start)
    return Bezier((start, start + out * pull, end + back * pull, end))


def loop(node: Oval, degrees: float) -> Bezier:
    """Clockwise, on the side of the node that faces this way."""
    facing = turn(degrees)
    apex = node.rim(facing) - node.centre
    start, end = (node.rim(unit(apex + side * facing * 6)) for side in (1j, -1j))
    return Bezier((start, start + 27 * facing * turn(27), end + 27 * facing * turn(-27), end))
