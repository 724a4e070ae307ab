"""`paper-knn`: the class of the record with the nearest notations, after the 2017 study of kNN for NLM.

notation_space.py   the method: the attributes, the distance and the vote
tables.py           its evaluation: the preparation, ten folds, recall at n (Table 2) and the baselines
classifier.py       the method as an engine, with a confidence and precedents that the paper does not have
"""
