"""The rows of the table of quantities: a module for each topic, with a tuple `ROWS`."""
