"""What is known apart from any case-base: the guide, NLM's schedule, MeSH, the encoder and Wikipedia."""
