"""The verdict on text that may be a page of working: its lines, and the result that it comes to."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from markov_exact.algebra.values import Place
from markov_exact.limits import LONGEST_PAGE, MAX_PAGE_LINES
from markov_exact.marking.case_reading import has_cases
from markov_exact.marking.comparing import RIGHT
from markov_exact.marking.judging import Status
from markov_exact.marking.lines.line import Line, LineStatus, Page
from markov_exact.marking.verdict import Verdict

NO_CONCLUSION = "The working comes to no result that can be read; end with the answer."
AS_LINE: dict[Status, LineStatus] = {
    "exact": "true",
    "rounded": "true",
    "wrong": "false",
    "unreadable": "skipped",
}
_MAY_BE_WORKING = re.compile(r"[=≈←|&]|<-|\\approx|\b(?:so|hence|thus|therefore)\b")
_CONCLUDING = re.compile(
    r"(?i)\b(?:so|hence|thus|therefore|gives|giving)\b,?|[⇒∴]|=>|: |\. "
    r"|\\(?:Rightarrow|implies|therefore)"
)


@dataclass(frozen=True)
class PageJudge:
    """`result` judges an answer, and `mark` the lines of a page, told if its result is right.

    The answer lies at the place `asked` in the whole, and takes at most `height` lines to write.
    """

    result: Callable[[object], Verdict]
    mark: Callable[[str, bool], Page]
    asked: Place
    height: int

    def verdict(self, text: str, attempt: object = None) -> Verdict:
        text = re.sub(r"\r\n?", "\n", text)
        verdict = self._verdict(text, attempt)
        if verdict.status not in RIGHT or verdict.first_false_line is None:
            return verdict
        pairs = zip(verdict.lines, self.mark(text, True).lines, strict=True)
        return replace(verdict, lines=tuple(a if a.status == "true" else b for a, b in pairs))

    def _verdict(self, text: str, attempt: object) -> Verdict:
        """Text that reads as an answer and nothing more is not shown as working."""
        plain = self.result(text if attempt is None else attempt)
        texts = text.split("\n")
        is_all_judged = plain and not any("not judged" in remark for remark in plain.remarks)
        is_short = len(text) <= LONGEST_PAGE and len(texts) <= MAX_PAGE_LINES
        # Lines that do not read as the answer may be a table of sweeps.
        may_be_table = texts[1:] and (plain.status == "unreadable" or plain.remarks)
        may_be_working = may_be_table or _MAY_BE_WORKING.search(text)
        if not is_short or (attempt is None and (is_all_judged or not may_be_working)):
            # Some rows of a wrong answer may be true.
            is_marked = attempt is None and (plain or "\n" not in text.strip())
            status = AS_LINE[plain.status] if is_marked else "skipped"
            numbered = enumerate(texts[:MAX_PAGE_LINES], 1)
            return replace(
                plain,
                lines=tuple(Line(i, x, status if x.strip() else "skipped") for i, x in numbered),
            )
        page = self.mark(text, False)
        is_judged = any(line.status != "skipped" for line in page.lines)
        is_cases = not texts[1:] and plain.status != "unreadable" and has_cases(text)
        is_working = page.is_working and is_judged and not is_cases
        is_answer = plain.status != "unreadable" and not (is_working and plain.remarks)
        is_bare = plain.is_mislabelled or not (texts[1:] or _CONCLUDING.search(text))
        is_answer = is_answer or plain.is_incomplete or (is_bare and not page.is_working)
        if attempt is not None or is_answer:
            return replace(plain, lines=page.lines, is_working=attempt is not None or is_working)
        lines = list(page.lines)
        verdict = self._concluded(page, lines)
        is_misnamed = plain.is_mislabelled and text.count("=") == 1
        if verdict and is_misnamed and any(line.status == "false" for line in lines):
            return plain  # the right value, under the name of something else
        if verdict is None or (verdict.status == "unreadable" and not is_working):
            if plain.status != "unreadable" or not is_working:
                return replace(plain, lines=page.lines, is_working=is_working)
            verdict = replace(plain, reason=NO_CONCLUSION)
        return replace(verdict, lines=tuple(lines), is_working=True)

    def _concluded(self, page: Page, lines: list[Line]) -> Verdict | None:
        """The result is the last value of each entry, or else stands in the last lines."""
        filled = [i for i, line in enumerate(lines) if re.search(r"[\w←↑↓→]", line.text)]
        depth = len(self.asked)
        given = {
            place[depth:]: x for place, x in page.results.items() if place[:depth] == self.asked
        }
        by_name = {key if key[1:] else key[0]: x for key, x in given.items() if key}
        gathered = self.result(given.get(()) or by_name) if given else None
        is_complete = gathered is not None and gathered.status != "unreadable"
        for start in reversed(filled[-self.height :]):
            if is_complete and (start != filled[-1] or lines[start].status != "skipped"):
                break
            for tail in _endings([line.text for line in lines[start : filled[-1] + 1]]):
                own = self.result(tail)
                is_loose = any("not judged" in remark for remark in own.remarks)
                if (own.status == "unreadable" and not own.is_incomplete) or (
                    is_loose and (is_complete or not own)
                ):
                    continue
                has_slip = any(line.status == "false" for line in lines[:start])
                status = "follows" if has_slip and own.status == "wrong" else AS_LINE[own.status]
                for i in filled[filled.index(start) :]:
                    if lines[i].status == "skipped":
                        lines[i] = Line(i + 1, lines[i].text, status)
                return own
        ending = self.result(page.ending) if page.ending and not is_complete else None
        return gathered if ending is None or ending.status == "unreadable" else ending


def _endings(texts: Sequence[str]) -> Iterator[str]:
    """Some lines, and what follows each word such as "so" in the first of them."""
    text = "\n".join(texts)
    yield text
    for word in reversed(list(islice(_CONCLUDING.finditer(texts[0]), 6))):
        before = text[: word.start()]
        is_denied = re.search(r"\b(?:not|never|wrong)\b", before.rpartition(".")[2])
        is_announced = re.search(r"(?i)answer|result|solution|policy|path", before)
        if is_announced or not (is_denied or word[0] == ": "):
            yield text[word.end() :]
