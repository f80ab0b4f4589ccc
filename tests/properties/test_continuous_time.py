"""Theorems about continuous time, stated with the generator and not with the jump chain."""

import sympy
from hypothesis import given
from hypothesis import strategies as st

from tests.laws import is_stochastic, is_zero
from tests.strategies import answered
from tests.strategies.basic import state_sets
from tests.strategies.course import continuous_chains, generator_of

any_chain = continuous_chains() | continuous_chains(symbolic=True)


@given(any_chain)
def test_stationary_laws_and_the_limit_are_killed_by_the_generator(chain):
    G, L = generator_of(chain), chain.limit().value
    assert all(
        is_zero(pi.T * G) and is_zero(sum(pi) - 1) for pi in chain.stationary_distributions()
    )
    assert is_zero(L * G) and is_zero(G * L) and is_stochastic(L)


@given(any_chain, st.data())
def test_hitting_solves_the_equations_of_the_generator(chain, data):
    target, G = data.draw(state_sets(chain)), generator_of(chain)
    h, k = chain.hitting_probability(target).value, chain.hitting_time(target).value
    for i, s in enumerate(chain.states):
        assert (k[i] == sympy.oo) == (h[i] != 1)
        if s not in target:
            assert is_zero(G[i, :].dot(h))
            assert k[i] == sympy.oo or is_zero(G[i, :].dot(k.subs(sympy.oo, 0)) + 1)


@given(any_chain)
def test_the_jump_chain_and_its_holding_rates_give_back_the_generator(chain):
    G, J = generator_of(chain), chain.jump_chain().value
    assert is_stochastic(J)
    assert is_zero(sympy.diag(*G.diagonal()) * (sympy.eye(G.rows) - J) - G)


@given(continuous_chains())
def test_uniformisation_keeps_the_long_run(chain):
    P = chain.uniformization().value
    assert is_stochastic(P)
    assert 0 in P.diagonal() or sympy.eye(P.rows) == P
    assert chain.uniformized(20).limit() == chain.limit()
    assert (
        answered(chain.uniformized(20).absorption_time).value == 20 * chain.absorption_time().value
    )
