"""From a Table to the numbers that `learn` works on: the design matrix X and the target y.

In the order in which they are used:
    config          the training options, and their defaults
    target          the column to predict, and its encoding
    dataset         which features and rows a model is trained on
    terms           formulas, powers and interactions: log(x), x^2 and a:b
    bag_of_words    words(text): a binary term for each word
    frequency       frequency tables, whose rows have counts
    leakage         features that reveal the target
    encoders        from the columns to the design matrix
    fit_encoder     fit those encoders to the training rows
    rounded_copies  features that differ from the others only by rounding error
    new_data        check a file to predict against the training data
"""
