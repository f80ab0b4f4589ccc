"""Exact scalars, labelled matrices, linear solves and signs. The only user of FLINT.

scalars    `rings` and `scalars`; then `elementary` (roots, exp, log), `functions` (substitution,
           derivatives), `balls` (numerical values), `factors`, `polynomials` and `univariate`
showing    `orienting` and `radicals` give a scalar the form in which people see it
answers    `entries`, `matrices`, `values`, `piecewise` and `closed_forms`; `sympy_bridge`
solving    `linear`, on `graphs`, `integers` and `numerators`; `summation` for a general size
signs      `signs`, `conditions`, `reals` (one symbol) and `domains` (several)
safety     `sizes` measures, and `work` refuses what would take too long
"""
