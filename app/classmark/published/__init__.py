"""The three published methods, each with the tables of its paper.

Each folder's docstring says which module holds which part of the paper. Nothing here is tuned, and nothing
here knows the default method, so that improving that one leaves these results as they are.
"""
