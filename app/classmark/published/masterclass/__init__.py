"""MaSTerClass: case-based classification of terms (Spasić, Ananiadou and Tsujii 2005).

section 3     the workflow, as an engine    classifier.py, settings.py
section 4.1   the case-base                 terms/corpus.py, terms/chunking.py
section 4.2   the SOLD measure              terms/sold.py, terms/costs.py, terms/tree.py
section 4.3   retrieval                     retrieval.py
section 4.4   classification                voting.py
section 5.4   the baselines                 baselines.py
section 5.5   experiments 2 and 3           wider.py, terms/form_rules.py
section 5.6   the results                   tables.py

The parts in terms/ are shared: the review screen shows SOLD's alignment whatever the method.
"""
