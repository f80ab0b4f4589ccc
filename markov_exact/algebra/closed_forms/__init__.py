"""Values that no scalar can hold, such as the entries of Pⁿ and exp(Qt).

`expressions` are the trees; `modes` and `sequences` find those of matrix powers. The other
modules evaluate, compare, differentiate and convert them. `general` stands apart: formulas in the
size of a model need sums and factorials, and so are held in SymPy.
"""
