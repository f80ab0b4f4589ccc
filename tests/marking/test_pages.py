"""Pages of working as students write them. Each line starts with the mark that it should get.

`+` is true, `!` false, `>` follows, and `.` skipped. All were worked out by hand.
"""

from decimal import Decimal
from random import Random

import pytest

import markov_exact as mx
from markov_exact import learning
from tests.marking.examples import FOREST, LEAKY, OZ, TWO, gallery
from tests.marking.test_careless_answers import DOCTOR, NUMBERED, WALK, WEATHER
from tests.sheets.examples import sheet, table

MARKS = {"true": "+", "false": "!", "follows": ">", "skipped": "."}
DICE = mx.MarkovRewardProcess("2/3 1/3; 0 1", [4, 0], states=["in", "end"], discount=1)
# V = (16/9, 8/9)
SUNNY = mx.MarkovRewardProcess("3/4 1/4; 1 0", [1, 0], "1/2", states=["sun", "rain"])
# V* = (15.5, 14.5, 0); the first sweeps give (2, 1, 0) and (3.35, 2.35, 0).
CAR = mx.MarkovDecisionProcess(
    [
        ("cool", "slow", "cool", 1, 1),
        ("cool", "fast", "cool", 0.5, 2),
        ("cool", "fast", "warm", 0.5, 2),
        ("warm", "slow", "cool", 0.5, 1),
        ("warm", "slow", "warm", 0.5, 1),
        ("warm", "fast", "over", 1, -10),
    ],
    states=["cool", "warm", "over"],
    discount=0.9,
)
HEADS = mx.MarkovChain([["1-p", "p", 0], ["1-p", 0, "p"], [0, 0, 1]], ["S", "H", "HH"])
MACHINE = mx.from_data({"states": ["up", "down"], "rates": [[-1, 1], [4, -4]]})
SEEN = ["normal", "cold", "dizzy"]
TD = learning.replay("td", [("A", 2, "B"), ("B", 4, "A"), ("A", 0, "B")], discount=0.5, alpha=0.5)
Q = learning.replay(
    "q_learning",
    [("A", "go", 4, "B"), ("B", "stay", 2, "A"), ("A", "go", 4, "B")],
    discount=0.5,
    alpha=0.5,
)
SLOW = mx.MarkovChain("0.5 0.3 0.2; 0.2 0.4 0.4; 0 0 1", [1, 2, 3])  # t = (15/4, 35/12)
RARE = mx.MarkovChain("0 0.1 0.9; 0.1 0.9 0; 0 0 1", [*"abc"])  # t = (20/9, 110/9)
SUNNY_CHAIN = mx.MarkovChain("0.8 0.2; 0.6 0.4")
TIMES = WALK.hitting_time([0, 4])
FACES = gallery("six_faces").hitting_time(6, start=0)
# From 1, the walk reaches 3 before 0 with probability 1/7.
BIASED = mx.MarkovChain("1 0 0 0; 2/3 0 1/3 0; 0 2/3 0 1/3; 0 0 0 1")
WIN, WINS = BIASED.hitting_probability(3, start=1), BIASED.hitting_probability(3)
# The eigenvalues are 1, 1/2 and 0.
LAZY = mx.MarkovChain("1/2 1/2 0; 1/4 1/2 1/4; 0 1/2 1/2")

# The answer, the status of the result, the first mistake or kind of slip, and the page.
PAGES = {
    "a slip of 2% after short decimals": (DOCTOR.likelihood(SEEN), "wrong", "transposed", """
        + α1(Healthy) = 0.3, α1(Fever) = 0.04
        ! α2(Healthy) = (0.3*0.7 + 0.04*0.3)*0.4 = 0.0888
        + α2(Fever) = (0.3*0.3 + 0.04*0.6)*0.3 = 0.0342
        > α3(Healthy) = (0.0888*0.7 + 0.0342*0.4)*0.1 = 0.007584
        > α3(Fever) = (0.0888*0.3 + 0.0342*0.6)*0.6 = 0.028296
        > P = 0.007584 + 0.028296 = 0.03588"""),
    "a bare determinant": (SLOW.absorption_time(), "wrong", "arithmetic", """
        + I-Q = [0.5 -0.3; -0.2 0.6]
        ! det = 0.30 + 0.06 = 0.36
        > N = (1/0.36)[0.6 0.3; 0.2 0.5]
        > t1 = 0.9/0.36 = 2.5
        > t2 = 0.7/0.36 = 1.94"""),
    "a determinant of a matrix that is not shown": (SLOW.absorption_time(), "exact", None, """
        + Q = [0.5 0.3; 0.2 0.4]
        + det = 0.30 - 0.06 = 0.24
        + t1 = 0.9/0.24, t2 = 0.7/0.24"""),
    "eigenvalues in x": (SUNNY_CHAIN.eigenvalues(), "wrong", "algebra", """
        + (0.8 - x)(0.4 - x) - 0.2*0.6 = 0
        ! x^2 + 1.2x + 0.2 = 0
        > (x + 1)(x + 0.2) = 0
        > x = -1, x = -0.2"""),
    "a slip at the end of a chain": (TIMES.entry(2), "wrong", "algebra", """
        + m(2) = 1 + ½m(1) + ½m(3)
        + = 1 + ½(1 + ½m(2)) + ½(1 + ½m(2))
        ! = 2 + ¼m(2)
        > ¾m(2) = 2
        > m(2) = 8/3"""),
    "the sweeps within a round": (CAR.modified_policy_iteration(1, 3), "exact", None, """
        + V(cool) = 2, V(warm) = 1
        + V(cool) = 2 + 0.9(1.5) = 3.35, V(warm) = 2.35
        + V(cool) = 4.565, V(warm) = 3.565
        + V = (4.565, 3.565, 0)"""),
    "LaTeX": (TIMES, "exact", None, r"""
        . \begin{align*}
        + k_1 &= 1 + \tfrac12 k_2, & k_3 &= 1 + \frac{1}{2}k_2 \\
        + k_2 &= 1 + \frac{k_1 + k_3}{2} \\
        +     &= 2 + \frac{1}{2} k_2 \tag{1} \\
        + \Rightarrow k_2 &= 4 \quad\text{and so}\quad k_1 = k_3 = 3
        . \end{align*}"""),
    "own letters": (TIMES, "exact", None, """
        . Let x, y and z be the expected times from 1, 2 and 3.
        + x = 1 + y/2   (1)
        + y = 1 + x/2 + z/2   (2)
        + z = 1 + y/2
        + Substituting (1) into (2) gives y = 2 + y/2, i.e. y = 4.
        + x = z = 3"""),
    "undefined letters": (TIMES, "wrong", "algebra", """
        + a = 1 + b/2
        + b = 1 + a/2 + c/2
        + c = 1 + b/2
        ! b = 2 + b/4
        > b = 8/3
        > a = c = 7/3"""),
    "the + 1 left out": (TIMES, "wrong", "missing-step", """
        + m0 = m4 = 0
        + m1 = 1 + 0.5 m0 + 0.5 m2
        ! m2 = 0.5 m1 + 0.5 m3
        + m3 = 1 + 0.5 m2
        > m2 = 1 + 0.5 m2 => m2 = 2
        > m1 = m3 = 2"""),
    "two slips": (TIMES, "wrong", "missing-term", """
        + k(1) = 1 + k(2)/2
        + k(3) = k(1)
        ! k(2) = 1 + k(1)/2
        > k(2) = 3/2 + k(2)/4
        ! k(2) = 6
        > k(1) = 4, k(3) = 4"""),
    "heads": (TIMES, "exact", None, """
        + E_1[T] = 1 + (1/2)E_2[T]
        + E[T | X_0 = 2] = 1 + E[T | X_0 = 1]
        . In general k_i = 1 + (k_{i-1} + k_{i+1})/2.
        + So the expected times are 3, 4 and 3."""),
    "a probability": (WALK.hitting_probability(4), "wrong", "extra-step", """
        + h_0 = 0, h_4 = 1
        ! h_1 = 1 + h_2/2
        + h_2 = (h_1 + h_3)/2; h_3 = h_2/2 + 1/2
        > h_2 = 3/2
        > h_1 = 7/4, h_3 = 5/4"""),
    "balance": (OZ.stationary(), "exact", None, """
        + πP = π
        + π_R = 1/2 π_R + 1/2 π_N + 1/4 π_S
        + π_N = ¼π_R + ¼π_S
        + by symmetry piR = piS, so π_N = π_R/2
        + Σπ = 1: 2π_R + π_R/2 = 1
        + π = (2/5, 1/5, 2/5)
        + Check: 0.4 + 0.2 + 0.4 = 1 ✓"""),
    "states as letters": (OZ.stationary(), "wrong", "swapped-probabilities", """
        ! R = 0.5R + 0.25N + 0.5S
        + N = 0.25R + 0.25S
        + R + N + S = 1
        + N = 0.2
        > R = 0.45, S = 0.35"""),
    "a tuple": (WEATHER.stationary(), "exact", None, """
        + Let π = (x, y).
        + (x, y) [0.9 0.1; 0.4 0.6] = (x, y)
        + 0.9x + 0.4y = x → 0.4y = 0.1x → x = 4y
        + x + y = 1 so 5y = 1
        + y = 0.2, x = 0.8"""),
    "counted from 1": (NUMBERED.stationary(), "exact", None, """
        + π1 = 0.9π1 + 0.4π2
        + π1 + π2 = 1
        + π1 = 0.8 and π2 = 1 - π1"""),
    "unnormalised": (WEATHER.stationary(), "exact", None, """
        + 0.1 π_s = 0.4 π_r
        . Take π_r = 1.
        > Then π_s = 4.
        + Normalising, π = (4, 1)/5"""),
    "an augmented matrix": (OZ.stationary(), "wrong", "algebra", """
        + [ 2 -2 -1 | 0]
        + [-1  4 -1 | 0]
        + [ 1  1  1 | 1]
        .
        + [ 2 -2 -1 | 0]
        ! [ 0  5  0 | 2]   R2 + R3
        + [ 1  1  1 | 1]
        .
        > π_N = 2/5
        > π_R = 7/15, π_S = 2/15"""),
    "named matrices": (LEAKY.absorption(), "rounded", None, r"""
        + Q = [0.3 0.4]
        +     [0.2 0.4]
        + I - Q = \begin{pmatrix} 0.7 & -0.4 \\ -0.2 & 0.6 \end{pmatrix}
        + det = 0.42 - 0.08 = 0.34
        + N = (I - Q)^{-1} = 1/0.34 * [0.6 0.4; 0.2 0.7] = [1.76 1.18; 0.59 2.06]
        + R = [[0.2, 0.1], [0.1, 0.3]]
        + B = NR = [0.47 0.53; 0.32 0.68]"""),
    "a determinant": (LEAKY.absorption_time(), "wrong", "arithmetic", """
        + I - Q = [0.7 -0.4; -0.2 0.6]
        ! det(I - Q) = 0.7*0.6 - 0.4*0.2 = 0.5
        > N = [1.2 0.8; 0.4 1.4]
        > t = N1 = (2, 1.8)"""),
    "a transposed matrix": (LEAKY.fundamental(), "wrong", "transposed", """
        ! Q = [0.3 0.2; 0.4 0.4]
        > I - Q = [0.7 -0.2; -0.4 0.6]
        > N = 1/17 [30 10; 20 35]"""),
    "another order": (LEAKY.fundamental(), "exact", None, """
        . With the states in the order b, a:
        + Q = [0.4 0.2; 0.4 0.3]
        + N = [35/17 10/17; 20/17 30/17]"""),
    "symbols": (HEADS.hitting_time("HH", start="S"), "exact", None, """
        + E_S = 1 + pE_H + (1-p)E_S
        + E_H = 1 + qE_S
        + p E_S = 1 + p(1 + q E_S)
        + p^2 E_S = 1 + p
        + E_S = (1+p)/p^2
        . For p = 1/2 this is 6."""),
    "symbols and a slip": (TWO.stationary(), "wrong", "algebra", """
        + p π(sun) = q π(rain)
        + π(sun) + π(rain) = 1
        ! π(sun)(1 + q/p) = 1
        > π(sun) = p/(p + q), π(rain) = q/(p + q)"""),
    "Bellman": (SUNNY.values(), "wrong", "forgot-discount", """
        + V(sun) = 1 + γ(3/4 V(sun) + 1/4 V(rain))
        ! V(rain) = 0 + V(sun)
        > V(sun) = 1 + 0.5 V(sun)
        > V = (2, 2)"""),
    "rounded on the way": (SUNNY.values(), "rounded", None, """
        + v_sun = 1 + 0.375 v_sun + 0.125 v_rain
        + v_rain = 0.5 v_sun
        + 0.56 v_sun = 1
        + v_sun ≈ 1.78
        + v_rain = 0.5 × 1.78 = 0.89"""),
    "one letter": (DICE.values(start="in"), "exact", None, """
        + V = 4 + (2/3)V
        + V/3 = 4
        + V = 12"""),
    "a maximum": (CAR.optimal_values(), "exact", None, """
        + V*(cool) = max{1 + 0.9V*(cool), 2 + 0.9(0.5V*(cool) + 0.5V*(warm))}
        + V*(warm) = max(1 + 0.45 V*(cool) + 0.45 V*(warm), -10)
        + V*(cool) - V*(warm) = 1
        + V*(cool) = 15.5, V*(warm) = 14.5
        + Q*(cool, slow) = 1 + 0.9·15.5 = 14.95 < 15.5"""),
    "a mean for a maximum": (CAR.optimal_values(), "unreadable", "mean-for-max", """
        ! V(warm) = 0.5(1 + 0.45V(cool) + 0.45V(warm)) + 0.5(-10)"""),
    "policy iteration": (CAR.optimal_policy(), "exact", None, """
        . Evaluate the policy that is always slow.
        + V(cool) = 1 + 0.9V(cool), so V(cool) = 10
        + V(warm) = 1 + 0.45*10 + 0.45V(warm) => V(warm) = 10
        + Q(cool, fast) = 2 + 0.9*10 = 11 > 10
        . Now with fast in cool:
        + V(cool) = 15.5, V(warm) = 14.5
        + So the optimal policy is fast when cool and slow when warm."""),
    "sweeps": (CAR.value_iteration(2), "wrong", "forgot-discount", """
        + V_0 = 0
        + V_1(cool) = max(1, 2) = 2
        + V_1(warm) = max(1, -10) = 1
        ! V_2(cool) = max(1 + 2, 2 + 0.5*2 + 0.5*1) = 3.5
        + V_2(warm) = max(1 + 0.9(0.5*2 + 0.5*1), -10) = 2.35"""),
    "sweeps without numbers": (CAR.value_iteration(2), "wrong", "arithmetic", """
        . Sweep 1
        + V(cool) = max(1, 2) = 2
        ! V(warm) = max(1, -10) = -10
        . Sweep 2
        > V(cool) = max(1 + 0.9*2, 2 + 0.9*(1 - 5)) = 2.8
        > V(warm) = max(1 + 0.9*(1 - 5), -10) = -2.6"""),
    "a table of sweeps": (CAR.value_iteration(3), "wrong", None, """
        . k   cool   warm   over
        + 0   0      0      0
        + 1   2      1      0
        ! 2   3.25   2.35   0
        > 3   4.52   3.52   0"""),
    "a table in Markdown": (FOREST.value_iteration(2), "exact", None, """
        . | state | V1 | V2 |
        . |---|---|---|
        + | 0 | 0 | 0.864 |
        + | 1 | 1 | 3.456 |
        + | 2 | 4 | 7.456 |"""),
    "action values in a sweep": (CAR.value_iteration(2), "exact", None, """
        + k = 1: 2 1 0
        + Q_2(cool, slow) = 1 + 0.9*2 = 2.8
        + Q_2(cool, fast) = 2 + 0.9(0.5*2 + 0.5*1) = 3.35
        + V2 = [3.35, 2.35, 0]"""),
    "fitted constants": (NUMBERED.distribution(0, "n", state=0), "exact", None, """
        + det(P - λI) = (0.9 - λ)(0.6 - λ) - 0.04 = λ^2 - 1.5λ + 0.5 = 0
        + λ = 1 or λ = 1/2
        + p_n = A + B(1/2)^n
        + p_0 = A + B = 1
        + p_1 = A + B/2 = 0.9
        + A = 0.8, B = 0.2
        + p_n = 0.8 + 0.2(0.5)^n"""),
    "a wrong constant": (NUMBERED.distribution(0, "n", state=0), "wrong", None, """
        + p_{00}^{(n)} = c_1 + c_2 (1/2)^n
        + c_1 + c_2 = 1
        ! c_1 + c_2/2 = 0.6
        > c_2 = 0.8, c_1 = 0.2
        > p_{00}^{(n)} = 0.2 + 0.8 (1/2)^n"""),
    "a characteristic polynomial": (NUMBERED.eigenvalues(), "wrong", None, """
        ! |P - λI| = λ² - 1.5λ + 0.56
        > (λ - 0.7)(λ - 0.8) = 0
        > λ = 0.7, 0.8"""),
    "a recurrence": (NUMBERED.distribution(0, "n", state=0), "exact", None, """
        + p_{n+1} = 0.9 p_n + 0.4(1 - p_n) = 0.4 + 0.5 p_n
        + p_n = 4/5 + (1/5)(1/2)^n"""),
    "two steps": (OZ.distribution("R", 2, state="S"), "exact", None, """
        + P(X_1 = R) = 1/2, P(X_1 = N) = P(X_1 = S) = 1/4
        + P(X_2 = S) = 1/2*1/4 + 1/4*1/2 + 1/4*1/2
        + = 3/8"""),
    "continuous time": (MACHINE.stationary(), "exact", None, """
        + Q = [-1 1; 4 -4]
        + πQ = 0
        + 1·π_up = 4 π_down
        + π_up = 4/5, π_down = 1/5"""),
    "return times": (WEATHER.mean_return_time(), "wrong", "algebra", """
        + 0.1π_sun = 0.4π_rain
        ! π_sun = 0.75, π_rain = 0.25
        > m_sun = 1/π_sun = 4/3
        > m_rain = 1/0.25 = 4"""),
    "forward": (DOCTOR.likelihood(SEEN), "wrong", "arithmetic", """
        + α_1(H) = π_H b_H(normal) = 0.6*0.5 = 0.3
        + α_1(F) = 0.4*0.1 = 0.04
        ! α_2(H) = (0.3*0.7 + 0.04*0.4)*0.4 = 0.094
        + α_2(F) = (0.3*0.3 + 0.04*0.6)*0.3 = 0.0342
        > α_3(H) = (0.094*0.7 + 0.0342*0.4)*0.1 = 0.007948
        > α_3(F) = (0.094*0.3 + 0.0342*0.6)*0.6 = 0.029232
        > P(O) = 0.007948 + 0.029232 = 0.03718"""),
    "Viterbi": (DOCTOR.viterbi(SEEN), "exact", "mean-for-max", """
        + v1(H) = 0.3, v1(F) = 0.04
        + v2(H) = max(0.3*0.7, 0.04*0.4)*0.4 = 0.084
        ! v2(F) = (0.3*0.3 + 0.04*0.6)*0.3 = 0.0342
        + v3(F) = max(0.084*0.3, 0.0342*0.6)*0.6 = 0.01512
        + Best path: Healthy, Healthy, Fever"""),
    "TD": (TD, "exact", None, """
        + V(A) ← V(A) + α(2 + γV(B) - V(A)) = 0 + 0.5(2 + 0 - 0) = 1
        + V(B) = 0 + 0.5*(4 + 0.5*1 - 0) = 2.25
        + δ = 0 + 0.5*2.25 - 1 = 0.125
        + V(A) = 1 + 0.5δ = 1.0625
        + Finally V(A) = 1.0625, V(B) = 2.25"""),
    "Q-learning": (Q, "wrong", "forgot-discount", """
        + Q(A, go) = 0.5*0 + 0.5(4 + 0.5*0) = 2
        ! Q(B, stay) = 0.5*0 + 0.5(2 + max(2, 0)) = 2
        > Q(A, go) = 0.5*2 + 0.5(4 + 0.5*max(0, 2)) = 3.5"""),
    "a wrong TD error": (TD, "wrong", "forgot-discount", """
        + δ = 2, V(A) = 1
        ! δ = 4 + 1 - 0 = 5
        > V(B) = 0 + 0.5*5 = 2.5
        > δ = 0 + γV(B) - V(A) = 0.25
        > V(A) = 1 + αδ = 1.125"""),
    "a wrong target": (TD, "wrong", "forgot-discount", """
        + TD error = 2 + 0 - 0 = 2, so V(A) = 1
        ! Target = 4 + 1 = 5
        > V(B) = 0 + 0.5(target - 0) = 2.5"""),
    "TD errors counted from 0": (TD, "exact", None, """
        . δ = r + γV(s') - V(s)
        + δ_0 = 2, V(A) = 1
        + δ_1 = 4 + 0.5*1 - 0 = 4.5, V(B) = 2.25
        + δ_2 = 0.125, V(A) = 1.0625"""),
    "TD errors by state": (TD, "exact", None, """
        . d(A) = 2
        + V(A) = 1
        . d(B) = 4.5
        + V(B) = 2.25
        + V(A) = 1.0625"""),
    "counted from the other end": (FACES, "exact", None, """
        . Let e_k be the number of rolls still needed when k faces are missing.
        . e_1 = 6
        . e_2 = 3 + e_1 = 9
        . e_4 = 12.5, e_5 = 13.7
        + so 14.7 rolls"""),
    "counted from the other end, with a slip": (FACES, "wrong", None, """
        . e_1 = 6
        . e_2 = 3 + e_1 = 9
        . e_5 = 13.5
        ! so 14.5 rolls"""),
    "the time of each stage": (FACES, "exact", None, """
        . E[T_5] = 3, E[T_6] = 6
        + E[T] = 1 + 1.2 + 1.5 + 2 + 3 + 6 = 14.7"""),
    "the opposite event": (WIN, "exact", None, """
        . h_0 = 1, h_3 = 0
        . h_1 = 2/3 + h_2/3, h_2 = 2h_1/3
        . h_1 = 6/7
        + P(win) = 1 - h_1 = 1/7"""),
    "the opposite event, in words": (WIN, "exact", None, """
        . h_1 = 2/3 + h_2/3, h_2 = 2h_1/3
        . h_1 = 6/7
        + So the answer is 1/7"""),
    "the opposite event, from a line that holds for both": (WIN, "exact", None, """
        + h_1 = 2h_0/3 + h_2/3
        . h_0 = 1, h_3 = 0
        . h_2 = 2h_1/3, so h_1 = 6/7
        + So the answer is 1/7"""),
    "the opposite event, and each entry from it": (WINS, "exact", None, """
        . g_1 = 2/3 + g_2/3, g_2 = 2g_1/3
        . g_1 = 6/7, g_2 = 4/7
        + u_1 = 1 - g_1 = 1/7
        + u_2 = 1 - g_2 = 3/7"""),
    "a slip in the first line, and the answer in words": (WIN, "exact", "setting up", """
        ! u_1 = 1/9 + u_2/3
        + u_2 = 1/3 + 2u_1/3
        > u_1 = 2/7
        + The answer is 1/7"""),
    "a slip in the first line, and the answer under another letter": (WIN, "exact", None, """
        . Let u_i be the chance to win from i.
        ! u_1 = 1/9 + u_2/3
        + u_2 = 1/3 + 2u_1/3
        > u_1 = 2/7
        + h_1 = 1/7"""),
    "a swap is not the opposite": (SUNNY_CHAIN.stationary(state=0), "exact", None, """
        ! 0.6 π_0 = 0.2 π_1
        > π_0 = 1/4
        + The answer is 3/4"""),
    "a letter that is defined as something else": (SLOW.absorption_time(start=1), "exact", None, """
        . Let s_i be the length of a stay in i.
        . s_1 = 1 + 0.5 s_1, so s_1 = 2
        . s_2 = 1 + 0.4 s_2, so s_2 = 5/3
        + The answer is 15/4"""),
    "a slip that fits N": (RARE.absorption_time(start="a"), "exact", "missing-step", """
        ! k(a) = 0.1 k(b)
        + k(b) = 1 + 0.1 k(a) + 0.9 k(b)
        + k(b) = 10 + k(a)
        > k(a) = 1 + 0.1 k(a)
        > k(a) = 10/9 ≈ 1.111
        + The answer is 20/9"""),
    "values, and a summary of them": (WINS, "exact", None, """
        + h_2 = 3/7
        + h_1 = 1/7
        + h_1 = 1/7, h_2 = 3/7"""),
    "rounded values are no table": (TIMES, "exact", None, """
        + k(1) = 1 + k(2)/2
        + k(1) ≈ 3
        + k(3) ≈ 3
        + k(1) = 3, k(2) = 4, k(3) = 3"""),
    "x as a name": (SLOW.absorption_time(), "exact", None, """
        + x1 = 1 + 0.5x1 + (3/10)x2
        + 0.6 x(2) = 1 + 0.2 x(1)
        + x1 = 15/4, x2 = (7/9) x 15/4 = 35/12"""),
    "x as a symbol": (mx.MarkovChain("1-x x; 1 0").stationary(state=1), "exact", None, """
        + π_1 = x(1 - π_1)
        + 2π_1 = 2x(1 - π_1)
        + π_1 = x/(1 + x)"""),
    "x for times": (SLOW.absorption_time(start=1), "exact", None, """
        + t_1 = 1 + 0.5x3.75 + 0.3x(35/12) = 3.75"""),
    "a slip in the first line": (WIN, "wrong", "transposed", """
        ! u_1 = 2u_2/3
        + u_2 = 1/3 + 2u_1/3
        > u_1 = 2/5"""),
    "another event on the way": (WIN, "exact", None, """
        . P(loop) = 2/9
        + P(win) = (1/9)/(1 - 2/9) = 1/7"""),
    "the eigenvalues of a block": (LAZY.distribution(0, "n", state=0), "wrong", None, """
        + Without state 0, (1/2 - λ)^2 - 1/8 = λ^2 - λ + 1/8
        . λ^2 - λ + 1/8 = 0
        ! λ = 0.3
        ! p_n = 0.3^n"""),
    "the roots of a block": (LAZY.distribution(0, "n", state=0), "wrong", None, """
        . λ^2 - λ + 1/4 - 1/8 = 0
        . λ = 0.854
        ! p_n = 0.3^n"""),
    "the diagonal for an eigenvalue": (WEATHER.eigenvalues(), "wrong", None, """
        + λ^2 - 1.5λ + 0.5 = 0
        ! λ = 1 or λ = 0.6"""),
    "a slip before an or": (WEATHER.eigenvalues(), "wrong", None, """
        + λ^2 - 1.5λ + 0.5 = 0
        ! λ = 0.9 or λ = 0.5"""),
    "swapped probabilities, and the result all the same": (WIN, "exact", "transposed", """
        ! h_1 = 2h_2/3
        ! h_2 = 2/3 + h_1/3
        > h_1 = 4/7
        + h_1 = 1/7"""),
    "one letter from another": (WEATHER.stationary(), "exact", None, """
        + y = 1/5
        + x = 4y
        + x = 4/5"""),
    "a ratio, and then the distribution": (WEATHER.stationary(), "exact", None, """
        . π ∝ (4, 1)
        + π = (4/5, 1/5)"""),
    "the eigenvalues of a multiple": (LAZY.eigenvalues(), "exact", None, """
        + 4P = [2 2 0; 1 2 1; 0 2 2]
        . λ(λ - 2)(λ - 4) = 0
        + So the eigenvalues are 0, 1/2 and 1."""),
    "infinitely many states": (gallery("one_server").long_run_mean("x/lambda"), "exact", None, """
        . ρ = λ/μ
        . π_0 = 1 - ρ
        + L = ρ/(1 - ρ) = λ/(μ - λ)
        + W = L/λ = 1/(μ - λ)"""),
    "differences": (WIN, "exact", None, """
        . Let d_i = h_i - h_(i-1).
        . d_2 = 2d_1, d_3 = 4d_1
        . d_1 + d_2 + d_3 = 1
        + h_1 = d_1 = 1/7"""),
    "weights": (WEATHER.stationary(), "exact", None, """
        + π_sun = 4π_rain
        . π_rain = 1
        > π_sun = 4
        + π = (4/5, 1/5)"""),
    "letters for the model's numbers": (WEATHER.stationary(), "exact", None, """
        . a = 0.1, b = 0.4
        + π_sun = b/(a + b) = 0.8
        + π_rain = a/(a + b) = 0.2"""),
    "a ratio": (WEATHER.stationary(), "exact", None, """
        + 0.1 π_sun = 0.4 π_rain
        + π_sun : π_rain = 4 : 1"""),
    "words within a formula": (TIMES, "exact", None, """
        . twice k_1 = 6
        . k_2 = 3 steps + 1
        . The sum of row 1 = 3.
        . If k_2 = 5 the equations fail.
        + For state 2 k_2 = 4 (since k_1 = 3), and k_3 = 3."""),
}  # fmt: skip


def page_of(name):
    lines = [line[8:] for line in PAGES[name][3].split("\n")[1:]]
    return "".join(line[0] for line in lines), "\n".join(line[2:] for line in lines)


@pytest.mark.parametrize("name", PAGES)
def test_each_line_gets_its_mark(name):
    answer, status, slip, _ = PAGES[name]
    marks, text = page_of(name)
    verdict = answer.check(text)
    assert ("".join(MARKS[line.status] for line in verdict.lines), verdict.status) == (
        marks,
        status,
    ), verdict
    assert bool(verdict) == ("!" not in marks and status in ("exact", "rounded"))
    if slip:
        line = verdict.lines[marks.index("!")]
        assert (line.mistake.code if line.mistake else line.kind) == slip, verdict


def test_the_nearest_true_line_and_a_hint_without_it():
    text = "k_1 = 1 + k_2/2\nk_2 = k_1/2 + k_3/2"
    assert TIMES.check(text).lines[1].nearest == "k_2 = 1 + (1/2) k_1 + (1/2) k_3"
    hint = TIMES.check(text, hint=True)
    shown = f"{hint} {hint.latex()} {hint.to_data()}"
    assert "Line 2 has a slip in setting up" in shown and "1 + (1/2)" not in shown


def test_a_hint_says_once_that_the_result_is_wrong():
    hint = TIMES.entry(2).check("k_2 = 1 + k_1\nk_2 = 5", hint=True)
    assert hint.message.endswith("The result is wrong.")


def test_a_false_line_points_to_a_letter_that_was_not_checked():
    verdict = TD.check("V(A) = 1\nw = 4 + 1 - 0\nV(B) = 0 + 0.5w = 2.5")
    assert "The slip may lie in your w" in verdict.message


def test_a_right_result_under_a_false_line_is_not_right():
    verdict = DICE.values(start="in").check("V = 4 + (1/3)V\nV = 12")
    assert (verdict.status, verdict.first_false_line, bool(verdict), verdict.score) == (
        "exact",
        1,
        False,
        0,
    )
    apart = DICE.values(start="in").check(12, working="V = 4 + (2/3)V")
    assert apart and [line.status for line in apart.lines] == ["true"]


def test_named_steps_are_lines():
    verdict = LEAKY.fundamental().check(working={"Q": ".3 .4; .2 .4", "N": "1 2; 3 4"})
    assert [line.status for line in verdict.lines] == ["true", "false"]


def test_lines_follow_from_an_earlier_part():
    first = WEATHER.stationary().check("3/4, 1/4")
    verdict = WEATHER.mean_return_time().check(
        "m_s = 1/π_s = 4/3\nm_r = 1/π_r = 4", earlier=[first]
    )
    assert [line.status for line in verdict.lines] == ["follows"] * 2 and verdict.score == 1


def test_the_lines_stay_text_in_every_format():
    verdict = TIMES.check("<b>50% of $x$ & \\foo</b>\nk_1 = 1 + k_2/3")
    assert "<b>" not in verdict.html() and "FALSE" in verdict.markdown()
    assert r"50\% of \$x\$ \&" in verdict.latex()


def test_grading_leaves_a_right_result_under_a_false_line_to_the_teacher(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "problems: [{model: {transitions: [[0.9, 0.1], [0.4, 0.6]]}, parts: [stationary]}]"
    rows = [
        [name, f"0.1 p0 = {x} p1; p0 = 0.8, p1 = 0.2"] for name, x in (("Ada", 0.4), ("Bo", 0.6))
    ]
    marks = sheet(text).grade(table([["Name", "1"], *rows]))
    assert [row["1a"] for row in marks.to_data()] == [1, "?"]
    assert "line 1 of the working is false" in " ".join(str(marks).split())


SWITCH = mx.from_data({"transitions": [["1-p", "p"], ["q", "1-q"]], "discount": "gamma"})


@pytest.mark.parametrize(
    ("answer", "page", "said"),
    [
        (SWITCH.stationary(), "p π0 = q π1\nπ0(1 + q/p) = 1", "line is π0(1 + p/q) = 1."),
        (
            SWITCH.stationary(),
            "p π0 = q π1\nπ1 = (q/p) π0",
            "algebra. The nearest true line is π1 = (p/q) π0.",
        ),
        (
            SWITCH.stationary(),
            "p π0 = q π1\nπ0(p + q)^2 = 1",
            "at p = 1/4, q = 1/3, π0(p + q)^2 is 7/36, not 1.",
        ),
        (TIMES, "k₂ = 1 + k₁\n= 1 + (1 + ½k₂)\n= 2 + ¼k₂", "1 + (1 + (1/2)k_2) = 2 + (1/2)k_2."),
        (
            CAR.value_iteration(2),
            "k cool warm over\n1 2 1 0\n2 3.7 2.35 0",
            "line is V_2(cool) = 3.35.",
        ),
        (
            TD,
            "V(A) = 0 + 0.5[-2 + 0.5(0) - 0] = -1\nV(B) = 0",
            "line is V(A) = 0 + 0.5[2 + 0.5(0) - 0].",
        ),
    ],
)
def test_a_slip_is_told_in_the_terms_of_the_page(answer, page, said):
    assert said in answer.check(page).message


def test_a_definition_in_words_is_prose():
    verdict = TIMES.check("Let k = the mean time\nk_2 = 1 + k_1\nk = (0, 3, 4, 3, 0)")
    assert verdict and "skipped" not in verdict.message


def test_one_value_under_another_name_is_no_page():
    for verdict in (
        CAR.value_iteration(2).check("V_1 = (3.35, 2.35, 0)"),
        SUNNY_CHAIN.power(2).check("P^3 = [0.76 0.24; 0.72 0.28]"),
    ):
        assert (verdict.status, verdict.is_working) == ("unreadable", False)


@pytest.mark.parametrize("places", [1, 2, 3])
@pytest.mark.parametrize("carries", [True, False], ids=["rounded", "in full"])
@pytest.mark.parametrize("seed", range(4))
def test_rounding_as_one_goes_makes_no_line_false(seed, places, carries):
    """The next sweep starts from the numbers as shown, or from those in the calculator."""
    random = Random(seed)
    p, q, *r = (random.randrange(1, 10) for _ in range(4))
    P = [[Decimal(p) / 10, 1 - Decimal(p) / 10], [Decimal(q) / 10, 1 - Decimal(q) / 10]]
    process = mx.MarkovRewardProcess([[*map(str, row)] for row in P], r, 0.9, states=["a", "b"])
    v, lines = [Decimal(0)] * 2, []
    for k in range(1, 6):
        new = [x + Decimal("0.9") * (a * v[0] + b * v[1]) for x, (a, b) in zip(r, P, strict=True)]
        x, y = (round(own, places) for own in v)
        lines += [
            f"V{k}({s}) = {paid} + 0.9({a}*{x} + {b}*{y}) = {round(own, places)}"
            for s, paid, (a, b), own in zip("ab", r, P, new, strict=True)
        ]
        v = [round(own, places) for own in new] if carries else new
    verdict = process.iterative_evaluation(5).check("\n".join(lines))
    assert {line.status for line in verdict.lines} == {"true"}, verdict


ONE_WAY = mx.from_data({"states": [*"abc"], "rates": [[-3, 2, 1], [0, -1, 1], [0, 4, -4]]})


def test_the_determinant_of_a_block_is_not_false():
    answer = ONE_WAY.distribution("b", "t")
    page = "Keep b and c.\nG = [-1 1; 4 -4]\ndet(λI - G) = λ^2 + 5λ = λ(λ + 5)\nλ = -5"
    assert answer.check(answer.value, working=page)
    assert answer.check(answer.value, working=page.replace("+ 5)", "+ 4)")).first_false_line == 3
    assert not answer.check(answer.value, working="det(λI - G) = λ(λ + 5)(λ + 2)")


def test_our_solution_gives_a_block_its_own_name():
    answer = ONE_WAY.distribution("b", "t")
    solution = str(answer.explain())
    assert "det(λ I - K)" in solution and "- G)" not in solution
    assert answer.check(answer.value, working=solution)


def test_the_rows_of_a_wrong_answer_are_no_page():
    marker = SUNNY_CHAIN.power(2).marker()
    verdict = marker.check("0.76 0.24\n0.7 0.3")
    assert (verdict.status, verdict.first_false_line) == ("wrong", None)
    assert "pages" not in vars(marker)
