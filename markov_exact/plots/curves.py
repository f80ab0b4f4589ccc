"""A symbolic answer against one of its symbols."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isfinite, nan
from typing import cast

from matplotlib.axes import Axes

from markov_exact.algebra.entries import Entry
from markov_exact.algebra.matrices import Label
from markov_exact.algebra.scalars import Rational
from markov_exact.errors import QuestionError
from markov_exact.notation.labels import name_text
from markov_exact.notation.printing import show
from markov_exact.notation.values import Grid
from markov_exact.plots.canvas import Plot, legend, literal, named, panels
from markov_exact.plots.lines import Series, draw_lines
from markov_exact.plots.palette import GREY
from markov_exact.plots.request import Request
from markov_exact.plots.sweeps import Setting, Span, Sweep, settings, whole_numbers

MOST_PANELS = 12


def curves(grid: Grid, request: Request, nouns: Sequence[str], measure: str) -> Plot:
    """A line for each entry, and a panel for each row of a table and each value held fixed."""
    symbol, domain = request.symbol(), request.domain()
    whole = symbol in request.wholes
    held = settings(domain, sorted(request.symbols - {symbol}), request.wholes)
    sweeps = [Sweep.within(domain, symbol, setting) for setting in held]
    rows = _rows(grid, nouns[0])
    if len(rows) * len(sweeps) > MOST_PANELS:
        if len(rows) > MOST_PANELS:
            raise QuestionError(
                f"A panel for each of {len(rows)} rows would not be legible; "
                f"choose {MOST_PANELS} or fewer with `only`."
            )
        sweeps = [sweeps[len(sweeps) // 2]]
    entries = list(dict.fromkeys(x for row in rows.values() for x in row.values()))

    titles, xs, series, spans, poles = [], [], [], [], []
    sampled = [_sampled(sweep, entries, request) for sweep in sweeps]
    for title, row in rows.items():
        for sweep, (span, breaks, places, found) in zip(sweeps, sampled, strict=True):
            titles.append(", ".join(filter(None, [title, _stated(sweep.setting)])))
            xs.append([nan if place is None else float(place) for place in places])
            series.append({name: found[x] for name, x in row.items()})
            spans.append((float(span[0]), float(span[1])))
            poles.append([float(pole) for pole in breaks])

    count = len(titles)
    figure, axes = panels(count, len(sweeps) if sweeps[1:] else 2 if count == 4 else min(count, 3))
    key = draw_lines(axes, xs, series, whole)
    for own, title, limits, marks in zip(axes, titles, spans, poles, strict=True):
        own.set(title=title, xlabel=literal(name_text(symbol)))
        if not whole:
            own.set_xlim(limits)
        for pole in marks:
            own.axvline(pole, color=GREY, lw=0.8, ls=(0, (2, 2)), clip_on=False)
        if own.get_subplotspec().is_first_col():  # type: ignore[union-attr]
            own.set_ylabel(measure)
    if any(poles):
        keep_from_poles(axes[0], xs, series, poles)
    if any(name != "" for row in rows.values() for name in row):
        legend(max(axes, key=lambda own: round(own.get_position().x0, 2)), key, nouns[-1])
    elif not any(isfinite(y) for panel in series for y in panel[""]):
        raise QuestionError("The answer is infinite throughout, so there is nothing to draw.")
    return figure


def _rows(grid: Grid, noun: str) -> dict[str, dict[Label, Entry]]:
    cells = cast(list[list[Entry | None]], grid.cells)
    if grid.columns is None:
        return {"": {s: x for s, (x,) in zip(grid.labels, cells, strict=True) if x is not None}}
    return {
        f"{noun} {named(s)}".strip(): {
            t: x for t, x in zip(grid.columns, row, strict=True) if x is not None
        }
        for s, row in zip(grid.labels, cells, strict=True)
    }


def _sampled(
    sweep: Sweep, entries: Sequence[Entry], request: Request
) -> tuple[Span, list[Rational], list[Rational | None], Mapping[Entry, list[float]]]:
    whole = sweep.symbol in request.wholes
    span = request.span() or (
        sweep.settling(entries, whole) if sweep.symbol in request.clocks else sweep.span()
    )
    poles = [] if whole or sweep.symbol in request.clocks else sweep.poles(entries, span)
    places = whole_numbers(span) if whole else sweep.places(span, poles)
    if not places:
        raise QuestionError(
            f"The answer holds for no {name_text(sweep.symbol)} in the range of `between`; "
            "choose one that meets its conditions."
        )
    return span, poles, places, {x: sweep.values(x, places) for x in entries}


def _stated(setting: Setting) -> str:
    return literal(", ".join(f"{name_text(name)} = {show(x)}" for name, x in setting.items()))


def keep_from_poles(
    axes: Axes,
    xs: Sequence[Sequence[float]],
    series: Sequence[Series],
    poles: Sequence[Sequence[float]],
) -> None:
    """Scale the vertical axis by the values away from poles, so the rest is not flattened."""
    calm = []
    for x, panel, marks in zip(xs, series, poles, strict=True):
        known = list(filter(isfinite, x))
        margin = 0.0499 * (known[-1] - known[0])
        away = [all(abs(place - pole) > margin for pole in marks) for place in x]
        calm += [y for ys in panel.values() for y, ok in zip(ys, away, strict=True) if ok]
    if (calm := list(filter(isfinite, calm))) and (room := (max(calm) - min(calm)) / 20):
        axes.set_ylim(min(calm) - room, max(calm) + room)
