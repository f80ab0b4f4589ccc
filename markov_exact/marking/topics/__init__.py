"""How each quantity is worked by hand, and what goes wrong. Every module here is discovered."""
