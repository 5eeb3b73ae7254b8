"""The computation behind each command, with its result class. Nothing here prints or draws.

Start with the module that is named after a command:
    describe, train, predict, evaluate, compare, explain, trace

`explore` serves histogram, scatter and pairplot, with the help of:
    homogeneity        features ranked by the KS distance between the classes
    correlation        pairs of features ranked by Pearson's r
    feature_selection  redundant features, by the partial F test

The other modules:
    data_checks        suspected leaks, outliers and single-row classes
    importance         permutation importance
    matching           the join of predictions to true labels
    top_words          the words with the largest weights
"""
