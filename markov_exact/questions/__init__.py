"""The one table of quantities, and a question: a quantity asked of a model, with arguments."""
