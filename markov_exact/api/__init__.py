"""The thin public classes. A method names a row of the table of quantities, and asks it."""
