"""Hidden models: the forward and backward tables, and best paths, of which any will do."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from math import prod
from typing import Unpack

from markov_exact.algebra.matrices import Label, Matrix
from markov_exact.algebra.scalars import ONE, Scalar
from markov_exact.algebra.values import Place, Value
from markov_exact.marking.attempts import Table
from markov_exact.marking.bounds import DISTRIBUTION, PROBABILITY
from markov_exact.marking.comparing import Comparer
from markov_exact.marking.reader import PartReader
from markov_exact.marking.slips import Unchecked, adds_up, read_by_columns
from markov_exact.marking.steps import Options, Slip, Step, answer, given
from markov_exact.models.base import State
from markov_exact.models.chains import HiddenChain
from markov_exact.questions.equations import Affine, Definition, best_of, known
from markov_exact.questions.question import Result
from markov_exact.solutions.blocks import say
from markov_exact.theory.sign_oracle import SignOracle
from markov_exact.topics.hidden import theory
from markov_exact.topics.hidden.theory import Trellis, Viterbi

_PROBABILITY = re.compile(
    r"(?is)(.+?)[\s,;(]+(?:with )?(?:probability|prob\.?|p(?= *[=≈]))[ :=≈]*([^()]+?)\)?\.?"
)
_LETTERS = {"forward": "α", "backward": "β", "viterbi": "δ"}


def _misread(result: Result, of: Callable[[HiddenChain, list[Label]], Value]) -> list[Slip]:
    """The slips that change the model, for any function `of` a model and the observations."""
    model, seen = result.question.subject.as_a(HiddenChain), result.question.args["observations"]
    P = model.chain.P
    return [
        read_by_columns("P", lambda: of(replace(model, chain=Unchecked(P.transposed)), seen)),
        Slip(
            "off-by-one-step",
            say("you take a step before the first observation"),
            lambda: of(replace(model, initial=model.initial @ P), seen),
        ),
    ]


def _table(result: Result, algorithm: str) -> Step:
    def table(model: HiddenChain, seen: list[Label]) -> Matrix:
        return theory.trellis(model, seen, algorithm).table

    model, seen = result.question.subject.as_a(HiddenChain), result.question.args["observations"]
    slips = _misread(result, table)
    if algorithm != "backward":
        other = "viterbi" if algorithm == "forward" else "forward"
        words = say(
            "you take a {} in place of each {}",
            *("maximum", "sum")[:: 1 if other == "viterbi" else -1],
        )
        slips.append(
            Slip("other-quantity", words, lambda: theory.trellis(model, seen, other).table)
        )
    return Step(
        _LETTERS[algorithm],
        lambda: table(model, seen),
        (),
        slips,
        aliases=(algorithm,),
        equations=partial(_recursion, model, seen, algorithm),
        others=partial(_parameters, model),
        bounds=PROBABILITY,
    )


def _recursion(model: HiddenChain, seen: Sequence[Label], algorithm: str) -> Iterator[Definition]:
    P, b = model.chain.P, model.emissions
    for n, x in enumerate(seen, 1):
        for s in model.states:
            if algorithm == "backward":
                weights: dict[Place, Scalar] = {
                    (n + 1, t): p * b[t, seen[n]] for t, p in P.row(s).items() if n < len(seen)
                }
                yield best_of((n, s), [Affine(weights, ONE * (n == len(seen)))], False)
            elif n == 1 or not P.transposed.row(s):
                yield known((n, s), model.initial[s] * b[s, x] * (n == 1))
            else:
                ways: dict[Place, Scalar] = {
                    (n - 1, t): p * b[s, x] for t, p in P.transposed.row(s).items()
                }
                parts: list[dict[Place, Scalar]] = (
                    [{t: p} for t, p in ways.items()] if algorithm == "viterbi" else [ways]
                )
                yield best_of((n, s), [Affine(part) for part in parts], False)


def _parameters(model: HiddenChain) -> Iterator[Step]:
    yield given("π", model.initial)
    yield given("b", model.emissions, aliases=("B", "e", "E", "P"))


def _messages(result: Result) -> Iterator[Step]:
    """With each row scaled in turn: the prediction of the next, and that times the evidence."""
    model, seen = result.question.subject.as_a(HiddenChain), result.question.args["observations"]

    def predicted(alpha: Matrix) -> Matrix:
        rows = [
            model.initial,
            *(_scaled(alpha).full_row(n) @ model.chain.P for n in alpha.labels[:-1]),
        ]
        return Matrix(dict(enumerate(rows, 1)), alpha.columns)

    def weighted(ahead: Matrix) -> Matrix:
        rows: dict[Label, dict[Label, Scalar]] = {
            n: {s: x * model.emissions[s, own] for s, x in ahead.row(n).items()}
            for n, own in enumerate(seen, 1)
        }
        return Matrix(rows, ahead.columns)

    yield Step("prediction", predicted, ("α",))
    yield Step("unscaled", weighted, ("prediction",))


def _scaled(table: Matrix) -> Matrix:
    rows = {n: table.full_row(n) for n in table.labels}
    return Matrix({n: row / row.total() for n, row in rows.items()}, table.columns)


def trellis(result: Result) -> Iterator[Step]:
    yield _table(result, result.question.args["algorithm"])


def likelihood(result: Result) -> Iterator[Step]:
    yield _table(result, "forward")
    yield Step(
        "L", lambda alpha: alpha.full_row(alpha.labels[-1]).total(), ("α",), bounds=PROBABILITY
    )


def _beliefs(
    joint: Callable[..., Matrix], needs: tuple[str, ...], slip: Slip, **more: Unpack[Options]
) -> Step:
    """The table `joint`, with each row scaled."""
    unscaled = Slip("not-normalized", say("you do not scale each row to add up to 1"), joint)
    more |= {"satisfies": [adds_up('"each row\'s total" = 1')], "bounds": DISTRIBUTION}
    return Step("answer", lambda *x: _scaled(joint(*x)), needs, [unscaled, slip], **more)


def filtering(result: Result[Trellis]) -> Iterator[Step]:
    words = say("you use the later observations too")
    slip = Slip("other-quantity", words, lambda _: result.record.smoothed)
    yield _table(result, "forward")
    yield _beliefs(lambda alpha: alpha, ("α",), slip, others=partial(_messages, result))


def smoothing(result: Result) -> Iterator[Step]:
    def joint(alpha: Matrix, beta: Matrix) -> Matrix:
        rows = {n: {s: x * beta[n, s] for s, x in row.items()} for n, row in alpha.rows()}
        return Matrix(rows, alpha.columns)

    slip = Slip("other-quantity", say("you ignore the later observations"), lambda a, _: _scaled(a))
    yield from (_table(result, "forward"), _table(result, "backward"))
    yield _beliefs(joint, ("α", "β"), slip)


def _as_path(data: object, _: PartReader) -> dict[str, object]:
    """The path, perhaps followed by its probability."""
    found = _PROBABILITY.fullmatch(data.strip()) if isinstance(data, str) else None
    return {"path": found[1], "probability": found[2]} if found else {"path": data}


def viterbi(result: Result[Viterbi]) -> Iterator[Step]:
    """The path alone is a full answer."""
    work = result.record
    model, seen, ours = work.model, work.observations, work.value

    def is_best(path: Sequence[State]) -> bool:
        if len(path) != len(seen) or not set(path) <= set(model.states):
            return False
        steps = prod(model.chain.P[step] for step in pairwise(path))
        emitted = prod(model.emissions[pair] for pair in zip(path, seen, strict=True))
        return bool(model.initial[path[0]] * steps * emitted == work.probability)

    def nearest(attempt: Table, comparer: Comparer) -> Value:
        path = attempt["path"] if is_best(attempt.get("path", [])) else work.paths[0]
        due = {key: x for key, x in ours.items() if key == "path" or key in attempt}
        due["path"] = path
        if "ties" in attempt:
            paths = {tuple(own) for own in (path, *attempt["ties"]) if is_best(own)}
            is_all = len(paths) == len(attempt["ties"]) + 1 == len(work.paths)
            due["ties"] = attempt["ties"] if is_all else [p for p in work.paths if p != path]
        return due

    def each_alone() -> Value:
        smoothed = theory.forward(model, seen).smoothed
        oracle = SignOracle(result.question.domain)
        return {"path": [oracle.best(smoothed.row(n), False)[0] for n in smoothed.labels]}

    words = say("you take the likeliest state at each time, which is not the likeliest path")
    yield _table(result, "viterbi")
    yield answer(
        result,
        *_misread(result, lambda *args: theory.viterbi(*args).value),
        Slip("other-quantity", words, each_alone),
        order="fixed",
        nearest=nearest,
        shorthand=_as_path,
    )
