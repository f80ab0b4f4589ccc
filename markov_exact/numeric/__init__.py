"""The NumPy path. It shares no mathematics with `theory`, and takes another route where it can.

A cross-check function takes a model without symbols and the quantity's arguments, and returns
the answer's shape in dicts, lists and floats.
"""
