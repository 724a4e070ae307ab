"""How good suggestions are, judged on held-out cases: quality figures, bulk thresholds and the audit."""
