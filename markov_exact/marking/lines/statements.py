"""The chains `a = b = c` in an excerpt, apart from the prose around them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from markov_exact.errors import MarkovError
from markov_exact.marking.lines.excerpts import ANY_LETTER, BREAK, Excerpt
from markov_exact.marking.lines.references import FUNCTIONS, PLACEHOLDER, Reference, Scanner
from markov_exact.marking.vocabulary import CHANGING, CONNECTIVES, DOUBTING, SUPPOSING, TELLING
from markov_exact.notation.cutting import cuts
from markov_exact.notation.markup import groups, masked, split
from markov_exact.notation.numerals import NUMERAL
from markov_exact.notation.parsing import parse_readings
from markov_exact.notation.tree import Call, Node, Symbol

_RELATION = r"(<=|>=|!=|[=≈<>∝])"
_WORD = (
    rf"(?<!\w)(?!Zq[a-z]{{3}}\b|(?:{'|'.join(FUNCTIONS)}|pi)\b)[^\W\d_]{{2,}}(?:['.-][^\W\d_]+)*"
)
_WORDS = re.compile(rf"{_WORD}(?: +{_WORD})*")
_LABELLED = re.compile(
    r"(?i)\b(states?|from|for|in|at|into|row|column|action|step|sweep|iteration|round|day|time|"
    r"equation|eq|entry|of|under|episode|update) +"
    r"(?:Zq[a-z]{3}|\(?[0-9]+\)?)(?= *:| +[\w(]| *\Z| *,)"
)
_HEADING = re.compile(
    r"(?i)(?:\b(?:sweep|iteration|iter|round|step)|\b[knt] *=) *([0-9]{1,3})\b"
    r"(?![./][0-9]| *[-+*/])"
)
_PLAIN_CELL = re.compile(rf"[-+]?(?:{NUMERAL}(?:/[0-9]+)?|⨍\{{\d+\}}\{{\d+\}})")
_RATIO = re.compile(rf"=(?= *[\w./]+(?: *: *[\w./]+)+ *(?:[,;{BREAK}]|\Z))")
_SOMEWHERE = frozenset(["there", "where", "at", "on"])  # as in "h = 0 on the boundary"
_OPERATING = (
    CHANGING
    | TELLING.keys() - {"eigenvalue", "eigenvalues"}
    | {"times", "over", "of", "divided", "by", "per", "percent", "row", "column"}
)


@dataclass(frozen=True, eq=False)
class Side:
    """A formula, with a placeholder for each reference. `arrays` holds the matrices in it."""

    text: str
    scanner: Scanner

    @cached_property
    def names(self) -> list[str]:
        return PLACEHOLDER.findall(self.text)

    @cached_property
    def _parsed(self) -> tuple[list[Node], dict[str, list[list[Side]]]]:
        arrays: dict[str, list[list[Side]]] = {}
        text = _without_arrays(self.text, self.scanner, arrays)
        text = re.sub(
            r"(?<=\.[0-9])([0-9]*) ?(?=\()|(?<=\)) ?(?=[0-9.])", lambda m: f"{m[1] or ''}*", text
        )
        text = re.sub(r"(?<=Zq[a-z]{3}) +(?=[0-9](?![0-9.]))", "*", text)
        text = re.sub(r"\^\{?T\}?", "^Zqtrn", re.sub(r"(?<=Zq[a-z]{3}) *'", "^T", text))
        text = re.sub(r"\bdet *", " Abs ", re.sub(r"\binv *(\([^()]*\))", r"(\1^(-1))", text))
        try:
            found = parse_readings(text, {*PLACEHOLDER.findall(text)})
        except MarkovError:
            return [], arrays
        return [tree for _, tree in found], arrays

    @property
    def trees(self) -> list[Node]:
        """One for each reading; none if it is no formula."""
        return self._parsed[0]

    @property
    def arrays(self) -> dict[str, list[list[Side]]]:
        return self._parsed[1]

    @cached_property
    def lone(self) -> str | None:
        """The placeholder, if that is all there is."""
        text = re.sub(r"\^\{? *T *\}?\Z|'\Z", "", self.text.strip()).strip()
        return text if PLACEHOLDER.fullmatch(text) else None

    @cached_property
    def cells(self) -> list[list[Side]] | None:
        """The entries, if it is just one matrix or vector."""
        match self.trees:
            case [Symbol(name)] if name in self.arrays:
                return self.arrays[name]
        return None

    @property
    def is_closed(self) -> bool:
        """Whether it names nothing but the model's symbols."""
        references = (self.scanner.references[name] for name in self.names)
        return all(x.symbol or (x.text == "q" and "p" in self.scanner.symbols) for x in references)

    @property
    def has_determinant(self) -> bool:
        return any(isinstance(tree, Call) and tree.function == "Abs" for tree in self.trees)

    def __str__(self) -> str:
        return self.scanner.restored(self.text)


def _without_arrays(text: str, scanner: Scanner, arrays: dict[str, list[list[Side]]]) -> str:
    parts, done = [], 0
    for start, end in groups(text):
        inside = text[start + 1 : end - 1]
        parts.append(text[done:start])
        if not re.search(r"(?:max|min) *\Z", text[:start]) and (rows := _rows(text[start:end])):
            arrays[name := scanner.fresh()] = [[Side(x, scanner) for x in row] for row in rows]
            parts.append(f" {name} ")
        else:
            parts.append(text[start] + _without_arrays(inside, scanner, arrays) + text[end - 1])
        done = end
    return "".join(parts) + text[done:]


def _rows(group: str) -> list[list[str]] | None:
    """The cells, unless the bracket holds one formula. Spaces alone part only plain entries."""
    rows = [list(row.cells) for row in next(cuts(" ".join(group.split()))).rows]
    cells = [cell for row in rows for cell in row]
    is_parted = len(rows) > 1 or re.search("[,&]", masked(group[1:-1]))
    is_plain = all(map(_PLAIN_CELL.fullmatch, cells)) or (
        group[0] == "[" and all(map(PLACEHOLDER.fullmatch, cells))
    )
    is_even = len({len(row) for row in rows}) == 1
    return rows if cells[1:] and is_even and (is_parted or is_plain) else None


@dataclass(frozen=True, eq=False)
class Statement:
    """`relations` stand between the `sides`. An augmented matrix has its rows in `augmented`.

    It `is_doubted` after a word such as "if", and `is_supposed` after one such as "let". `sweep` is
    the number of the last heading such as "Sweep 2", and `words` are those of the page so far.
    """

    lines: tuple[int, ...]
    sides: tuple[Side, ...]
    relations: tuple[str, ...] = ()
    augmented: tuple[Side, Side] | None = None
    is_doubted: bool = False
    is_supposed: bool = False
    continues: bool = False  # its first two sides are the first and the last of the one before
    sweep: int | None = None
    words: frozenset[str] = frozenset()

    @property
    def is_equation(self) -> bool:
        return set(self.relations) <= {"=", "≈"}


def statements(page: Iterable[Excerpt], scanner: Scanner) -> Iterator[Statement]:
    sweep, words = None, frozenset[str]()
    last: Statement | None = None
    for excerpt in page:
        text = excerpt.text
        words |= frozenset(re.findall("[a-z]{3,}", text.lower()))
        if heading := _HEADING.search(text):
            sweep = int(heading[1])
            rest = text[heading.end() :].lstrip(" :.,|")
            is_row = re.fullmatch(r"[(\[]?[-0-9., /|]+[)\]]?", rest) and not heading.start()
            if is_row and re.search("[0-9][ ,|]+[-0-9]", rest):
                text = f"{ANY_LETTER}_{sweep} = [{rest.strip('()[]| ').replace('|', ' ')}]"
            elif "=" in heading[0]:
                text = text[: heading.start()] + BREAK + text[heading.end() :]
        text = re.sub(
            r"\A(\w(?:_?\{?[0-9]+\}?))[: |]+([(\[]?-?[0-9][-0-9., /]+[0-9][)\]]?)\Z",
            r"\1 = \2",
            text,
        )
        for signed in dict.fromkeys(text.replace("±", sign) for sign in "+-"):
            for own in _chains(scanner.scanned(_summed(signed)), scanner, last):
                yield (last := replace(own, lines=excerpt.lines, sweep=sweep, words=words))


def _summed(text: str) -> str:
    """Σπ, the sum of all the entries, as one name."""
    return re.sub(
        r"Σ(?:_\{?[a-z]\}?)? ?([^\W\d_])(?:_\{?[a-z]\}?|\([a-z]\))?(?= *=)", r"\1_{Σ}", text
    )


def _chains(text: str, scanner: Scanner, last: Statement | None) -> Iterator[Statement]:
    said = {word.lower() for word in re.findall(_WORD, text)}
    for before, piece, after in _pieces(text):
        if augmented := _augmented(piece, scanner):
            yield from (Statement((), (), augmented=pair) for pair in augmented)
            continue
        parts = split(piece, _RELATION)
        texts, relations = parts[::2], parts[1::2]
        if not relations:
            continue
        if listed := re.fullmatch(
            rf"(?:{_PLAIN_CELL.pattern})(?: +(?:{_PLAIN_CELL.pattern})){{2,}}", texts[-1]
        ):
            texts[-1] = f"[{listed[0]}]"
        sides = [Side(x, scanner) for x in texts]
        # Words may have taken part of a side, as in "twice k = 8" and "the sum of row 1 = 3".
        is_apart = before in CONNECTIVES or (
            before not in _OPERATING and PLACEHOLDER.match(texts[0])
        )
        # Of two roots only one may be meant, but in "λ = 1 or λ = 1/2" both are.
        is_eigenvalue = before == "or" and (own := as_reference(sides[0])) and own.letter == "λ"
        if texts[0][:1] == "+" or (before and not (is_apart or is_eigenvalue)):
            sides[0] = Side("?", scanner)
        if after in _OPERATING - {"by", "or", "not", "no", "of", "per", "sum"} or (
            after == "of" and not sides[-1].names
        ):
            sides[-1] = Side("?", scanner)
        own = as_reference(sides[0])
        is_bare = bool(own and not own.keys and len(sides) == 2 and sides[1].is_closed)
        continues = bool(not texts[0] and not before and last and last.sides)
        if continues and last:
            sides[:1], relations[:0] = [last.sides[0], last.sides[-1]], ["="]
        last = Statement(
            (),
            tuple(sides),
            tuple(relations),
            is_doubted=bool(said & DOUBTING or (is_bare and said & _SOMEWHERE)),
            is_supposed=bool(said & SUPPOSING),
            continues=continues,
        )
        yield last


def _pieces(text: str) -> Iterator[tuple[str, str, str]]:
    """Each run of mathematics, with the words just before and just after it."""
    text = _LABELLED.sub(
        lambda m: f"{m[1]} {BREAK}",
        re.sub(r"\bi\.e\.|\be\.g\.", BREAK, re.sub(r" Zq\w+ \. Zq\w+ \.", BREAK, text)),
    )
    for start, end in reversed(groups(text)):  # an aside, as in "(since k_0 = 0)"
        inside = text[start + 1 : end - 1]
        is_aside = _WORDS.search(inside) or re.search(_RELATION, masked(inside))
        is_operand = re.search(r"\S\Z|(?:[-+*/=]|max|min) *\Z", text[:start])
        if is_aside and not is_operand:
            text = f"{text[:start]}{BREAK}{inside}{BREAK}{text[end:]}"
    text = _with_lists(_RATIO.sub("∝", text))
    for clause in split(
        text, rf"[;:{BREAK}→?]|,(?![0-9]+\b(?![./]| *Zq| *=))|(?<![0-9]),|\.(?![0-9])|!(?!=)"
    ):
        before, done, shape = "", 0, masked(clause)
        for words in _WORDS.finditer(shape):
            left, right = clause[done : words.start()], clause[words.end() :]
            if re.search(r"[-+*/^] *\Z", left) or (re.match(r" *[-+*/^] ", right) and left.strip()):
                continue  # within a formula, which then cannot be read
            run = words[0].lower().split()
            yield before, left.strip(), run[0]
            before, done = run[-1], words.end()
        yield before, clause[done:].strip(), ""


def _with_lists(text: str) -> str:
    """`x, y = 1, 2` and `π = 0.8, 0.2`, with brackets around each list."""
    number = _PLAIN_CELL.pattern
    return re.sub(
        rf"(?<==) *((?:{number})(?:, +(?:{number}))+)(?= *(?:\.?\Z|[;{BREAK}]))", r" (\1)", text
    )


def _augmented(piece: str, scanner: Scanner) -> list[tuple[Side, Side]]:
    """The two halves of each matrix with a bar in it."""
    found = []
    for start, end in groups(piece):
        rows = [
            row.strip("[] ").split("|") for row in split(piece[start + 1 : end - 1], ";") if row
        ]
        if rows[1:] and all(len(row) == 2 for row in rows):
            halves = ("; ".join(row[k].strip(" &,") for row in rows) for k in (0, 1))
            left, right = (Side(f"[{half}]", scanner) for half in halves)
            found.append((left, right))
    return found


def as_reference(side: Side) -> Reference | None:
    return side.scanner.references.get(side.lone or "")
