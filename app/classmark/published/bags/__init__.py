"""`boc` against `bow`: a bag of Wikipedia concepts against a bag of words (Mouriño García et al. 2015).

features.py         the two representations; knowledge/wikipedia/annotator.py finds the concepts
svm.py              the classifier
learning_curve.py   the evaluation, with the paper's measures
classifier.py       the methods as engines, with a confidence and precedents that the paper does not have
"""
