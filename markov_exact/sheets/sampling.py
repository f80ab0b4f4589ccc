"""Drawing problems that are fit to hand out: pleasant, distinct, and telling mistakes apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count, product
from math import prod
from typing import NamedTuple

from markov_exact.algebra.entries import ENTRY_TYPES
from markov_exact.algebra.scalars import Rational
from markov_exact.algebra.values import Value, leaves
from markov_exact.errors import LimitError, MarkovError, QuestionError
from markov_exact.notation.printing import Printer
from markov_exact.notation.values import value_data
from markov_exact.questions.question import Result
from markov_exact.sheets.dice import Dice
from markov_exact.sheets.posing import Draw, Posed
from markov_exact.sheets.source import HIGHEST_DENOMINATOR, Problem

# Counts, never clocks, end a search, so that a slow machine draws what a quick one does.
MAX_MISSES = 600  # in a row
BITS_OF_A_MISS = 5_000  # a long denominator takes long to find, and counts as several
MAX_ERRORS = 25  # before any part has been solved: the fault is then in the sheet
MAX_REPEATS = 40  # in a row, of answers that another draw has
PROBES = 25  # a blemish that so many draws share belongs to the problem
MAX_UNMET = 20_000  # draws in a row that break a condition, which costs little to see

# With these a student has followed the right method, and may well get the right answer.
_HARMLESS = ("rounded-early", "unconverged")
# Under a fixed policy these change nothing, whatever the numbers.
_OF_A_CHOICE = ("q-for-v", "v-for-q", "wrong-direction")


class Blemish(NamedTuple):
    """What makes a draw a poor exercise, although it is a sound one."""

    label: str
    words: str


class Pool:
    """The acceptable draws of one problem, found as they are needed."""

    def __init__(self, problem: Problem, seed: int, orientation: str, given: Sequence[Posed]):
        """`given` has the problem of each variant that is handed out already."""
        self.problem, self.orientation = problem, orientation
        self.dice = Dice(seed, problem.number)
        self.kept = {posed.draw.key: posed for posed in given}
        self.uses = Counter(posed.draw.key for posed in given)
        self.rejected: Counter[str] = Counter()
        self.unavoidable: frozenset[Blemish] = frozenset()
        self._least_denominator: tuple[int, str] | None = None
        self._misses = 0
        self._fresh = self._distinct(self._unblemished(self._sound()))

    def fresh(self) -> Posed | None:
        """A draw that nobody has yet."""
        with self.problem.located():
            if posed := next(self._fresh, None):
                self.kept[posed.draw.key] = posed
            elif not self.kept:
                raise QuestionError(f"No draw is fit to hand out. {self.reasons()}")
        return posed

    def least_used(self) -> list[Posed]:
        return sorted(self.dice.sample(self.kept.values()), key=lambda p: self.uses[p.draw.key])

    def reasons(self) -> str:
        found = "; ".join(f"{n} where {why}" for why, n in self.rejected.most_common(3))
        fix = "Widen the ranges"
        if self._least_denominator:
            size, letter = self._least_denominator
            fix += (
                f", give part ({letter}) `places`, or raise `largest_denominator` to {size} or more"
            )
        return f"Set aside: {found}. {fix}." if found else f"{fix}."

    def _draws(self) -> Iterator[Draw]:
        ranges, recipe = self.problem.ranges, self.problem.recipe
        total = prod(map(len, ranges.values()))
        for index in (
            (self.dice.randrange(total) for _ in count()) if recipe else self.dice.order(total)
        ):
            values = {}
            for name, choices in ranges.items():
                index, own = divmod(index, len(choices))
                values[name] = choices[own]
            yield Draw(values, recipe.model_data(self.dice) if recipe else None)

    def _allowed(self) -> Iterator[Posed]:
        """The draws that meet `require` and the model's conditions: no transition vanishes."""
        model = self.problem.model
        rules = [(text, c) for text, own in self.problem.required.items() for c in own] + [
            (f"the model's condition {Printer().conditions_text([c])}", c)
            for c in (model.domain.conditions if model else ())
            if c.symbols <= self.problem.ranges.keys()
        ]
        unmet = 0
        for draw in self._draws():
            posed = Posed(self.problem, draw, self.orientation)
            if broken := next((text for text, c in rules if not c.at(posed.numbers).holds()), None):
                self.rejected[f"{broken} fails"] += 1
                if (unmet := unmet + 1) > MAX_UNMET:
                    return
            else:
                unmet = 0
                yield posed

    def _sound(self) -> Iterator[Posed]:
        """The new draws that are of the kind wanted, and have pleasant answers."""
        recipe = self.problem.recipe
        seen, errors, solved = set[str](), list[MarkovError](), False
        for posed in self._allowed():
            if self._misses >= MAX_MISSES or (len(errors) >= MAX_ERRORS and not solved):
                break
            if fault := recipe.plain_fault(posed.draw.model or {}) if recipe else None:
                self.rejected[fault] += 1
                self._misses += 1
                continue
            self._misses += (key := posed.draw.key) in seen or key not in self.kept
            is_new = key not in seen and key not in self.kept
            seen.add(key)
            if not is_new:
                continue
            try:
                if not (fault := recipe.fault(posed.scope) if recipe else None):
                    fault, solved = self._unpleasant(posed), True
            except LimitError:
                raise
            except MarkovError as error:
                errors.append(error)
                fault = "a part has no answer"
            if fault:
                self.rejected[fault] += 1
            else:
                yield posed
        if errors and not solved and not self.kept:
            raise errors[0]

    def _unpleasant(self, posed: Posed) -> str | None:
        sizes = [
            (int(x.q), part.letter)
            for part in self.problem.parts
            if (result := posed.results.get(part.label)) and part.digits is None
            for _, x in leaves(_worked_out(result))
            if isinstance(x, Rational)
        ]
        if (worst := max(sizes, default=(1, "")))[0] <= self.problem.largest_denominator:
            return None
        self._misses += worst[0].bit_length() // BITS_OF_A_MISS
        if worst[0] <= HIGHEST_DENOMINATOR:
            self._least_denominator = min(worst, self._least_denominator or worst)
        return f"a denominator in ({worst[1]}) is over {self.problem.largest_denominator}"

    def _unblemished(self, draws: Iterator[Posed]) -> Iterator[Posed]:
        """Those without a blemish, except one that none of the first draws avoids."""
        probes: list[tuple[Posed, frozenset[Blemish]]] = []
        for posed in draws:
            probes.append((posed, frozenset(_blemishes(posed))))
            self._misses = 0
            if not probes[-1][1] or len(probes) == PROBES:
                break
        tally = Counter(found for _, found in probes)
        shared = frozenset.intersection(*tally) if tally else frozenset()
        self.unavoidable = (
            shared if shared in tally else max(tally, key=tally.__getitem__, default=shared)
        )
        probed = ((posed, iter(sorted(found))) for posed, found in probes)
        for posed, found in chain(probed, ((posed, _blemishes(posed)) for posed in draws)):
            if first := next((b for b in found if b not in self.unavoidable), None):
                self.rejected[f"in ({first.label[-1]}) {first.words}"] += 1
            else:
                self._misses = 0
                yield posed

    def _distinct(self, draws: Iterator[Posed]) -> Iterator[Posed]:
        """New answers while there are any; then new models with answers that came before."""
        answers = set(map(_answers, self.kept.values()))
        waiting: list[Posed] = []
        repeats = 0
        for posed in draws:
            if (own := _answers(posed)) not in answers:
                answers.add(own)
                repeats = 0
                yield posed
            else:
                waiting.append(posed)
                if (repeats := repeats + 1) >= MAX_REPEATS:
                    yield waiting.pop(0)
        yield from waiting


def _answers(posed: Posed) -> str:
    return str([value_data(result.value) for result in posed.results.values()])


def _worked_out(result: Result) -> Value:
    """The numbers that a student must find: for the best actions, those are the values."""
    behind = result.question.quantity.values_behind
    return behind(result.question) if behind else result.value


def _blemishes(posed: Posed) -> Iterator[Blemish]:
    """In sorted order. A part is examined only when its turn comes, since one blemish may do."""
    for part in posed.problem.parts:
        if not (result := posed.results.get(part.label)):
            continue
        entries = [x for _, x in leaves(result.value) if isinstance(x, ENTRY_TYPES)]
        if len(entries) > 1 and all(x == entries[0] for x in entries):
            yield Blemish(part.label, "all entries of the answer are equal")
        if part.answer:
            continue
        marker = posed.marker(part, result)
        if entries:
            ignored = _HARMLESS + (_OF_A_CHOICE if result.question.args.get("policy") else ())
            missed = [code for code, is_caught in marker.traps(ignored).items() if not is_caught]
        else:  # an answer in words has too few values to differ under every mistake
            missed = ["myopic"] * marker.misses("myopic")
        for code in sorted(missed):
            yield Blemish(part.label, f"the mistake `{code}` gives the right answer")


def next_problems(pools: Sequence[Pool], taken: set[tuple[str, ...]]) -> tuple[Posed, ...]:
    """One draw of each problem, in a combination that is not `taken`."""
    choices = [[posed] if (posed := pool.fresh()) else pool.least_used() for pool in pools]
    for chosen in product(*choices):
        if (keys := tuple(posed.draw.key for posed in chosen)) not in taken:
            taken.add(keys)
            for pool, key in zip(pools, keys, strict=True):
                pool.uses[key] += 1
            return chosen
    sizes = " ".join(
        f"Problem {pool.problem.number} has {len(pool.kept)}. {pool.reasons()}" for pool in pools
    )
    raise QuestionError(f"Only {len(taken)} different variants are fit to hand out. {sizes}")
