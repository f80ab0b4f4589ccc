"""An answer in a sentence, such as "about 80% of the time in sun, and 20% in rain".

A word is taken out if it is known to claim nothing, or if it agrees with the question. One that
changes a claim stays, and makes the attempt unreadable. Any other is set aside, and said to be.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping

from markov_exact.algebra.values import Place
from markov_exact.marking.heads import Heads, Mislabelled, Spot
from markov_exact.marking.layouts import LONGEST_SENTENCE
from markov_exact.marking.naming import Index, index_of
from markov_exact.marking.readings import Reading
from markov_exact.marking.vocabulary import (
    ALL_UNITS,
    CHANGING,
    EQUALS,
    IDLE,
    NUMBERS,
    PARTS,
    TELLING,
    TIME_UNITS,
    own_words,
)
from markov_exact.notation.complaints import quoted, unreadable
from markov_exact.notation.names import GREEK, split_name
from markov_exact.notation.normalizing import ARITY
from markov_exact.notation.numerals import INFINITY_WORDS

_NUMBER = "|".join(NUMBERS)
_REWRITING = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(?<![_^])\\(?:text\w*|mathrm|mbox) *\{([^{}]*)\}", r" \1 "),
        (r"\A\s*(\*\*?|`+|__)(\S.*?)\1[.!]?\s*\Z", r"\2"),
        (r"(?<=\s)\*\*(\S[^*]*)\*\*", r"\1"),
        (r"\\therefore|\\implies|\\Rightarrow|[∴⇒✓✔∎□]|\bq\.?e\.?d\b\.?|[!?]+\s*\Z", " "),
        (r"(?m)^\s*(?:\[1\]|\[\d+,\]|[•*-] (?= *[^\W\d]+[^=:\n]*[=:]))", " "),
        (r"\A\s*[→=≈~]+", " "),
        (r"(?<=[=:(,\s])(?:~|≈(?<=[=:,] ≈))\s*(?=[-.0-9])", " "),
        (r"\(?(?:(?:correct |rounded )?to )?\d+ ?(?:d\.? ?p|s\.? ?f|sig\.? figs?)\b\.?\)?", " "),
        (r"\(?(?:correct |rounded )?to \w+ (?:decimal places|decimals|places|digits)\)?", " "),
        (r"(?<=\d) *per ?cent\b", "%"),
        (r"(?<=\d) +(?:out of|in)(?: every)? +(\d+) (?:days|times|cases)\b", r"/\1"),
        (r"(?<=\d) +(?:out of(?: every)?|over|divided by) +(?=\d)", "/"),
        (r"\b(?:infinite|for ?ever|unbounded)\b", "∞"),
        (r"\blong-(?=run|term)|\bsteady-(?=state)|\bi\.e\.|\bapprox\.|\bmost (?=likely|prob)", " "),
        (r"\bperiodic,?(?: with| and has)?(?: a)?(?= period(?! *(?:of|is|=)? *1\b))", " "),
        (r"\btime[- ](?=step|unit)|\bunits of time\b", " "),
        (r"\A\s*[<⟨]([^<>]*)[>⟩]\s*\Z", r"(\1)"),
    )
]
_WORD = re.compile(r"(?<![\w\\^{'])(?<![\w)][(\[])[A-Za-z]+(?:'s)?(?![\w{^'\[]|\((?! ))")
_PLACE = (
    r"(?:start(?:ing|s)? +)?(?:from|in|at|for|on|of|if|when|with)(?: +(?:the )?states?)?|states?"
)
_NAME = r"\(-?\d+, ?-?\d+\)|-?\w+(?!\w|[./^]\d|%| *[-+*/^] *[\d(])"
_AIM = r"(?:to|until|reach(?:es|ing)?|hit(?:s|ting)?|before|absorbed (?:in|at))(?: +states?)?"
_REASON = re.compile(
    r"(?is)(?<=\S)(?:[,;.]? +(?:because|since|as the|as it|as there|which)\b.*"
    r"| +\((?=[^()]*[a-z]{3})[^()]* [^()]*\)\.?\s*\Z)"
)
_ASIDE = re.compile(r"(?i)(?<=[\w)}%]) +\( *(?:[a-z]{2,}\.? +)*(-?[0-9./]+%?)(?: +[a-z]{2,})* *\)")
_OTHERS = re.compile(
    r"(?i)\b(?:otherwise|(?:everywhere )?else(?:where)?"
    r"|(?:all )?(?:the )?(?:other|remaining) states|the (?:rest|others))\b"
)
_FUNCTIONS = frozenset([*map(str.lower, ARITY), *INFINITY_WORDS, *GREEK, "none", "ln"])
_REST = "\x04"
_MARK = "\x01{}\x02"
_MARKED = re.compile("\x01([^\x02]*)\x02")


def without_reason(text: str, reading: Reading) -> str:
    """Without a closing "because ...", or an aside in brackets."""
    if (found := _REASON.search(text)) and CHANGING.isdisjoint(
        found[0].strip(" (,").lower().split()[:1]
    ):
        reading.passed_over(found[0].strip(" ,.;"))
        return text[: found.start()]
    return text


def without_prose(
    text: str,
    heads: Heads,
    spot: Spot,
    symbols: Collection[str],
    units: Collection[str],
    unknown: Callable[[str], str] = str,
) -> str:
    """The answer alone, with `name: value` wherever the sentence ties a value to a row.

    `unknown` gives what is to stand for a word of which nothing is known.
    """
    rows = spot.columns if len(spot.place) == 1 and spot.columns else spot.rows
    if spot.columns and len(spot.place) != 1 and "=" not in text:
        rows = index_of(dict.fromkeys([*spot.rows.labels, *spot.columns.labels]))
    if len(text) > LONGEST_SENTENCE:
        return text
    for pattern, replacement in _REWRITING:
        text = pattern.sub(replacement, text)

    def is_free(word: str) -> bool:
        return word not in symbols and not heads.names.find(word) and not rows.find(word)

    if is_free("x"):
        text = re.sub(r"(?<=[\d)]) ?x ?(?=[\d(])", "*", text)
    if is_free("c"):
        text = re.sub(r"(?<!\w)c(?=\()", "", text)  # R's vector
    if "dollar" in units:
        text = re.sub(r"\\?[$€£]", "", text)
    text = re.sub(r"\A\s*\(?([a-h]|i+)\)\s", lambda m: " " if is_free(m[1]) else m[0], text)
    text = _with_numerals(text, heads.names)
    if not symbols and rows.labels:
        text = _OTHERS.sub(_REST, text)
    if not rows.labels and (asked := heads.states.find(heads.question.args.get("state"))):
        text = re.sub(
            r"(?i)\bstate (\w+)", lambda m: " " if heads.states.find(m[1]) == asked else m[0], text
        )
    text = _with_places(_without_arguments(text, heads), rows)
    own = own_words(heads.question)
    idle = IDLE | own | {word for word, meaning in TELLING.items() if meaning in own}

    def word(match: re.Match[str]) -> str:
        typed, before = match[0], text[: match.start()]
        lower, follows_number = typed.lower(), re.search(r"[\d)\]∞] *\Z", before)
        if before.count("\x01") > before.count("\x02") or typed in symbols:
            return typed
        if not is_free(typed):
            return _MARK.format(typed) if rows.find(typed) else typed
        if len(typed) == 1 and re.match(r" *(?:[=:≈]|is\b)", text[match.end() :]):
            return typed
        if lower in units and (follows_number or typed[1:]):
            return " "
        if lower in TIME_UNITS and follows_number and lower not in units:
            return typed
        if lower == "and":
            return ","
        if lower in EQUALS:
            return "="
        if lower in idle and (typed[1:] or typed in "aAI"):
            return " "
        if stem := _by_stem(lower, rows):
            return _MARK.format(stem[0])
        is_operand = re.search(r"[-+*/^] ?\Z", before) or re.match(r" ?[+*/^]", text[match.end() :])
        is_claim = lower in CHANGING or lower in TELLING or (follows_number and lower in ALL_UNITS)
        is_claim = is_claim or heads.aims_elsewhere(lower, text, spot)
        is_claim = is_claim or bool(
            "\x01" in text and re.search(r"[\d%] +(?:for|in|from) +\Z", before)
        )
        is_formula = typed[1:] == "" or lower in _FUNCTIONS or split_name(typed, symbols)
        return typed if is_operand or is_claim or is_formula else unknown(typed)

    def restated(match: re.Match[str]) -> str:
        """Without its words, the bracket would be a factor."""
        words = re.findall("[a-z]+", match[0].lower())
        is_plain = all(is_free(x) and (x in idle or x in units or x == "or") for x in words)
        return f" ≈ {match[1]}" if words and is_plain else match[0]

    text = _ASIDE.sub(restated, text)
    for unit in units:
        text = re.sub(rf"(?<=\d)(?={unit}\b)", " ", text) if unit[1:] else text
    text = re.sub(r"\(\s*\)", "", _WORD.sub(word, text))
    text = re.sub(r"(?<!\.)\.(?=\s|\Z)(?<!\d\.(?=\s+\d))", ",", text)
    text = _with_the_rest(text, spot.rows) if not spot.place and not spot.columns else text
    if spot.columns and len(spot.place) != 1 and (entries := _by_row_and_column(text)):
        return entries
    return "\n".join(filter(None, map(_paired, text.split("\n"))))


def _by_stem(word: str, rows: Index) -> Place:
    """The one state that a word is a form of, as "rains" is of Rainy."""
    words = (s for s in rows.labels if isinstance(s, str) and len(s) > 2)
    names = (s for s in words if word.startswith(s.lower()[:4]))
    return found if len(found := tuple(names)) == 1 else ()


def _with_the_rest(text: str, rows: Index) -> str:
    """With a mark for all the rows that have none, in the place of "otherwise"."""
    named = {
        s for mark in _MARKED.findall(text) for name in mark.split("\x03") for s in rows.find(name)
    }
    rest = "\x03".join(str(s) for s in rows.labels if s not in named)
    return text.replace(_REST, _MARK.format(rest) if named and rest else " ")


def _by_row_and_column(text: str) -> str:
    """As in "cool: slow 1, fast 2; warm: slow 3", where a row holds until the next is named."""
    parts = [
        part
        for piece in re.split(r"(\x01[^\x02]*\x02)|[,;\n]", text)
        if (part := (piece or "").strip(" :=→"))
    ]
    shape = "".join("n" if part[0] == "\x01" else "v" for part in parts)
    names = [part.strip("\x01\x02") for part in parts]
    found = []
    is_before = shape.startswith("nnv")
    if not re.fullmatch("(?:n(?:nv)+)+" if is_before else "(?:n(?:vn)+)+", shape):
        return ""
    for group in re.finditer("n(?:nv)+" if is_before else "n(?:vn)+(?!v)|n(?:vn)+?(?=nv)", shape):
        for k in range(group.start() + 1, group.end(), 2):
            column, value = names[k : k + 2] if is_before else names[k : k + 2][::-1]
            found.append(f"x({names[group.start()]}, {column}) = {value}")
    return ", ".join(found) if len(found) == shape.count("v") else ""


def _with_numerals(text: str, names: Index) -> str:
    def numeral(match: re.Match[str]) -> str:
        count, part = NUMBERS.get((match[1] or match[3] or "").lower(), 1), match[2]
        if names.find(match[0]) or names.find(part or match[0]):
            return match[0]
        return f"{count}/{PARTS[part.lower()]}" if part else str(count)

    fraction = rf"(?:({_NUMBER})[- ]|a |(?=half\b))({'|'.join(PARTS)})"
    return re.sub(rf"(?i)\b(?:{fraction}|({_NUMBER}))\b(?!')", numeral, text)


def _without_arguments(text: str, heads: Heads) -> str:
    """Without "after 2 steps", "to state 1" and "from state 0", where the question says so too."""

    def among(states: Collection[object], match: re.Match[str]) -> str:
        found = [heads.states.find(name) for name in re.split(r" +or +", match[1])]
        if all(found) and not all(s in states for (s,) in found) and match.re is aim:
            raise Mislabelled(f"{quoted(match[0])} does not fit the question.")
        return " " if all(own and own[0] in states for own in found) else match[0]

    counts = {*heads.counts, *heads.question.symbols}
    after = r"(?i)\b(?:(?:after|in) +(\w+) +(?:steps?|sweeps?|days?|iterations?)|at time +(\w+))\b"
    text = re.sub(after, lambda m: " " if (m[1] or m[2]) in counts else m[0], text)
    aim = re.compile(rf"(?i)\b(?:to +)?{_AIM} +((?:{_NAME})(?: +or +(?:{_NAME}))*)")
    if heads.mentioned:
        text = aim.sub(lambda m: among(heads.mentioned, m), text)
    origin = rf"(?i)\b(?:start\w* +(?:in|at|from)|from)(?: +state)? +({_NAME})"
    return (
        re.sub(origin, lambda m: among(heads.starts, m), text) if len(heads.starts) == 1 else text
    )


def _with_places(text: str, rows: Index) -> str:
    """With a mark around each of "from state 0" and "in 1, 2 and 3"."""
    more = rf"(?:(?:, *| +and +|, and )(?:{_NAME})(?= *(?:[,;.\n]|\Z|and\b)))*"

    def marked(match: re.Match[str]) -> str:
        names = re.findall(_NAME, re.sub(r"\band\b", ",", match[1]))
        count = next((i for i, name in enumerate(names) if not rows.find(name)), len(names))
        is_value = match[0].lower().startswith(("of", "with")) and "state" not in match[0]
        if not count or (is_value and re.fullmatch(r"[-\d]+", names[0])):
            return match[0]
        opens = not re.search(
            r"[^\s,;.\n][^,;\n]*\Z", re.sub(r"\band\b", ",", text[: match.start()])
        )
        count = 1 if opens and names[0].isdigit() else count  # as in "from 0, 4"
        return ", ".join([_MARK.format("\x03".join(names[:count])), *names[count:]])

    text = re.sub(rf"(?i)\b(?:{_PLACE}) +((?:{_NAME}){more})", marked, text)
    beside = r"(?<=\S) +\(([^()]+)\)(?= *(?:[,;.\n]|\Z|and\b))"
    return re.sub(beside, lambda m: _MARK.format(m[1]) if rows.find(m[1]) else m[0], text)


def _paired(line: str) -> str:
    """Each clause that has one mark, as `name: value`."""
    for run in re.findall(r"[^,;]*\x02[^,;]*\x01[^,;]*", line):  # as in "sun 0.8 rain 0.2"
        between = (
            r"(?<=[\d%)]) +(?=\x01)" if run.lstrip()[0] == "\x01" else r"(?<=\x02) +(?=[-\d.])"
        )
        line = line.replace(run, re.sub(between, ", ", run))
    clauses = [
        re.sub(r"\A[\s=:→]+|[\s=:]+\Z|(?<=[=:≈])\s*[=:]", "", clause)
        for clause in re.split(r"([,;])(?![^\x01]*\x02)", line)
    ]
    parts, joints = clauses[::2], [*clauses[1::2], ""]
    written = ""
    for i, (part, joint) in enumerate(zip(parts, joints, strict=True)):
        marks, rest = _MARKED.findall(part), _MARKED.sub(" ", part).strip(" =:→")
        later = parts[i + 1] if i + 1 < len(parts) else ""
        if len(marks) == 1 and not rest and later and not _MARKED.search(later):
            parts[i + 1] = f"{part} {later}"
        elif len(marks) == 1 and rest:
            rest = re.sub(r"\A[-–—] +", "", rest)
            written += ", ".join(f"{name}: {rest}" for name in marks[0].split("\x03")) + joint + " "
        elif part:
            is_decimal = joint == "," and line.find(f"{part},{later}") >= 0
            written += (
                _MARKED.sub(r"\1", part).replace("\x03", ", ") + joint + " " * (not is_decimal)
            )
    return " ".join(written.split()).strip(" ,;")


def read_truth(text: str, heads: Heads, facts: Mapping[str, int], reading: Reading) -> bool:
    """Yes or no, or the property itself, as in "not irreducible", perhaps with a reason.

    The reason must agree with the `facts`, such as the number of classes. The rest is not judged.
    """
    adjective = heads.question.quantity.name.rpartition("_")[2]
    opposite = re.sub(r"\A(?:ir|a(?=p)|())", lambda m: "ir" * (m[1] is not None), adjective)
    subject = r"(?:(?:it|this|the (?:markov )?chain|the answer|p)\s*)?(?:is|'s)?\s*"
    claim = re.compile(
        rf"(?:(yes|y|t|true|always|yeah|yep)|(no|n|f|false|never|nope))?\s*{subject}"
        rf"(not|n't|nt|non-?)?\s*(?:an? |clearly |indeed |also )?"
        rf"(?:({adjective})|({opposite}))?(?: (?:markov )?chain)?"
        r"(?:\s*[:=?]\s*(?:(yes|true)|(no|false)))?"
    )
    plain = re.sub(r"\\text\w*|[{}\\\"*]|\bis_", "", text.lower().replace("’", "'"))
    answers, reasons = set(), []
    joints = r"[,.;!()\n—–]| - |\b(?:because|since|as|so|hence|thus|therefore|and|but|with)\b"
    for clause in re.split(rf"{joints}|(?<=yes):|(?<=no):|\banswer:", plain):
        if not (clause := clause.strip()):
            continue
        if not (found := claim.fullmatch(clause)):
            reasons.append(clause)
            continue
        yes, no, denied, same, other, affirmed, refused = found.groups()
        if yes or no:
            answers.add(bool(yes))
        if denied or same or other or affirmed or refused or clause == "it is":
            answers.add(not sum(map(bool, (denied, other, refused))) % 2)
    if len(answers) != 1:
        raise unreadable(text, "it says both yes and no" if answers else "write yes or no")
    for reason in reasons:
        if not _is_fact(_with_numerals(reason, heads.names), facts, text):
            reading.passed_over(reason)
    return answers.pop()


def _is_fact(reason: str, facts: Mapping[str, int], text: str) -> bool:
    """Whether a reason is just a count such as "there are 3 classes". A false one is refused."""
    for noun, count in facts.items():
        counted = re.fullmatch(
            rf"(?:[a-z' ]*\b(?:are|is|has|have|only|just) )?"
            rf"(\d+) (?:communicating )?{noun}(?:es|s)?"
            rf"|(?:it has |has |the |its |with )?{noun} (?:is |= ?|of )?(\d+)",
            reason,
        )
        if counted and str(count) != (counted[1] or counted[2]):
            raise unreadable(text, f"its reason, {quoted(reason)}, is not true of this chain")
        if counted:
            return True
    return False
