"""A language model as annotator (Feng et al., 2021): keywords, redundant turns and topic boundaries."""
