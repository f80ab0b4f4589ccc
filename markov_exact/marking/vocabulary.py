"""The words that students put around an answer, sorted by what they claim."""

from __future__ import annotations

import re

from markov_exact.algebra.elementary import exp
from markov_exact.algebra.scalars import ONE
from markov_exact.questions.question import Question


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# They claim nothing that a number does not.
IDLE = _words("""
    a an the my our its it it's this that these those there we i you one's they each both all
    so then thus hence therefore finally final overall answer answers ans result results solution
    think believe guess get gets got have has obtain obtained find found give gives giving yields
    comes out up will would should must just simply namely respectively resp i.e ie
    about approx approximately roughly around nearly circa ca exactly rounded precisely
    on average expected expect expectation mean long run term steady limiting equilibrium
    take takes taken need needs needed spend spends spent last lasts
    chain process system model markov matrix vector distribution dist probability probabilities prob
    chance value values number fraction proportion share time times state states class classes
    of with for to in at from by as being until before starting start starts started
    reach reaches reaching reached hit hits hitting absorbed absorption end ends ending return
    optimal best policy action actions choose chooses pick play use do go move
    tie tied ties equally good also always
    likely sequence path order only unique given
""")
# They stand for an equals sign.
EQUALS = _words("is are equals equal be was were")
# After one of these, an equation starts.
CONNECTIVES = _words("""
    so then thus hence therefore and but also now first next finally similarly likewise here clearly
    gives give giving get gets got getting have has yields obtain find means implies becomes leaves
    since because as that is are where with let using use substitute substituting sub into from
    symmetry check checking answer result equation equations solve solving simplify rearranging
    normalise normalize normalising normalizing normalisation normalization know need set put take
    suppose assume try if when again to in plug plugging back while indeed condition conditions
""")
# After one of these, an equation that is not true may still be meant.
DOUBTING = _words("if not would unless whether wrong when case suppose assume assuming were")
SUPPOSING = _words("let set put take taking setting suppose assume try choose guess say fix start")
# They make another number of the one that they stand beside.
CHANGING = _words("""
    not no never non minus plus negative half twice double triple third quarter
    square squared cube cubed root sqrt reciprocal inverse complement transpose transposed
    ln log exp sin cos abs sum difference ratio product least less more than above below
    greater smaller or either between bound error wrong worst unnormalized unnormalised
    hundred thousand million dozen isn't doesn't cannot can't nor neither except without under
    almost fewer larger bigger higher lower maximum minimum squares halved doubled opposite
    incorrect false
""")
# Each tells one quantity from another, and needs the second word in the name of the one asked.
TELLING = {
    **dict.fromkeys(["var", "variance", "variances"], "variance"),
    **dict.fromkeys(["sd", "std", "deviation"], "deviation"),
    **dict.fromkeys(["cov", "covariance"], "covariance"),
    **dict.fromkeys(["recurrent", "closed", "persistent", "essential"], "recurrent"),
    **dict.fromkeys(["transient", "open"], "transient"),
    **dict.fromkeys(["eigenvalue", "eigenvalues"], "eigenvalues"),
    **dict.fromkeys(["irreducible", "reducible"], "irreducible"),
    **dict.fromkeys(["aperiodic", "periodic"], "aperiodic"),
    **{w: w for w in ("period", "ergodic", "reversible", "median", "mode", "gain", "bias")},
}
# They name the state 0.
AT_ZERO = _words("ruin ruined broke bankrupt bankruptcy")
TIME_UNITS = _words("""
    step steps move moves transition transitions round rounds turn turns game games play plays
    bet bets toss tosses flip flips roll rolls throw throws trial trials jump jumps visit visits
    period periods unit units second seconds sec s minute minutes min mins hour hours hr hrs h
    day days week weeks month months year years generation generations
""")
REWARD_UNITS = _words("dollar dollars euro euros pound pounds point points unit units reward cost")
ALL_UNITS = TIME_UNITS | REWARD_UNITS | _words("bit bits nat nats")
_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
NUMBERS = {word: k for k, word in enumerate(_CARDINALS.split())}
ORDINALS = dict(enumerate(_ORDINALS.split(), 1))
PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4} | {
    word + plural: k for k, word in ORDINALS.items() if k > 2 for plural in ("", "s")
}


def units_of(question: Question) -> frozenset[str]:
    """Those that may follow a number of the answer."""
    quantity = question.quantity
    if "base" in question.args:  # of a logarithm
        base = question.args["base"]
        return _words(
            "bit bits per step" if base == 2 else "nat nats per step" * (base == exp(ONE))
        )
    measure = set(quantity.measure.split()) or own_words(question)
    if "share" not in measure and not measure.isdisjoint(
        ["time", "times", "steps", "visits", "period", "duration"]
    ):
        return TIME_UNITS
    is_pure = measure & {"probability", "probabilities", "share", "rank", "distance", "eigenvalues"}
    return frozenset() if is_pure else REWARD_UNITS | TIME_UNITS  # whatever the story counts


def own_words(question: Question) -> frozenset[str]:
    """Those of the quantity's name and title."""
    quantity = question.quantity
    return frozenset(re.findall("[a-z]+", f"{quantity.name} {quantity.title}".lower()))
