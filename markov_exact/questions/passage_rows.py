"""The table's rows for passage, return, and the law of a hitting time."""

from __future__ import annotations

from markov_exact.models.chains import Chain
from markov_exact.questions.chain_parameters import Z
from markov_exact.questions.parameters import AVOID, STEPS, TARGET
from markov_exact.questions.quantity import Quantity
from markov_exact.theory import hitting_law, passage

ROWS = (
    Quantity(
        "mean_first_passage",
        Chain,
        "Mean first passage times",
        "The mean steps from each state (row) to each (column), with 0 on the diagonal.",
        passage.mean_first_passage,
        lambda work: work.M,
        "passage.mean_first_passage",
    ),
    Quantity(
        "commute_times",
        Chain,
        "Mean commute times",
        "The mean number of steps from one state to another and back.",
        passage.mean_first_passage,
        lambda work: work.commutes,
        "passage.commute_times",
    ),
    Quantity(
        "mean_return_time",
        Chain,
        "Mean return times",
        "The mean steps, at least one, until the chain is back; infinite for a transient state.",
        passage.mean_return_time,
        lambda work: work.times,
        "passage.mean_return_time",
    ),
    Quantity(
        "return_probability",
        Chain,
        "Return probabilities",
        "The probability of ever being back in a state after one step or more.",
        passage.expected_visits,
        lambda work: work.returns,
        "passage.return_probability",
    ),
    Quantity(
        "expected_visits",
        Chain,
        "Expected visits",
        "The mean visits to each state (column) from each (row) before any target; time 0 counts.",
        passage.expected_visits,
        lambda work: work.visits,
        "passage.expected_visits",
        (TARGET.optional(),),
    ),
    Quantity(
        "ergodic_fundamental",
        Chain,
        "Fundamental matrix of an ergodic chain",
        "Z is the inverse of I - P + 1π, so each of its rows adds up to 1.",
        passage.potential,
        lambda work: work.Z,
        "passage.ergodic_fundamental",
    ),
    Quantity(
        "kemeny",
        Chain,
        "Kemeny's constant",
        "The mean steps to a state drawn from the stationary law; the start itself takes 0.",
        passage.kemeny,
        lambda work: work.kemeny,
        "passage.kemeny",
    ),
    Quantity(
        "hitting_time_variance",
        Chain,
        "Variances of the hitting times",
        "The variance of the number of steps to the target; infinite where it may be missed.",
        hitting_law.hitting_time_variance,
        lambda work: work.variance,
        "passage.hitting_time_variance",
        (TARGET,),
    ),
    Quantity(
        "hitting_time_distribution",
        Chain,
        "Distribution of the hitting time",
        "The probability of first being in the target after exactly the steps; time 0 counts.",
        hitting_law.hitting_time_distribution,
        lambda work: work.chances,
        "passage.hitting_time_distribution",
        (TARGET, STEPS),
    ),
    Quantity(
        "hitting_time_generating_function",
        Chain,
        "Generating function of the hitting time",
        "The sum of zⁿ times the probability that the target is first reached at time n ≥ 0.",
        hitting_law.hitting_time_generating_function,
        lambda work: work.G,
        "passage.hitting_time_generating_function",
        (TARGET, Z),
    ),
    Quantity(
        "conditional_hitting_time",
        Chain,
        "Mean hitting times, given a hit",
        "The mean steps to the target, given that it is reached before any state to avoid.",
        hitting_law.conditional_hitting_time,
        lambda work: work.time,
        "passage.conditional_hitting_time",
        (TARGET, AVOID),
    ),
)
