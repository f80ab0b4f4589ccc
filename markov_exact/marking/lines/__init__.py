"""A page of working, judged line by line. `marking` runs all of this.

`excerpts` joins and tidies the lines, and `statements` cuts them into chains of formulas whose
names are `references`. `meanings` lists the question's `unknowns` that a name may stand for, and
`binding` chooses. `checking` works each side out in one of the `worlds`, by the arithmetic of
`amounts`. Where that fails, it asks whether the line is a `consequence` of the student's `beliefs`.
`slips` says what went wrong in a false line, and `results` gathers the answer.

Symbols are given sample values, so a false line has a witness, and all arithmetic is on numbers.
"""
