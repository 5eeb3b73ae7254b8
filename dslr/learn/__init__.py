"""Logistic regression itself: losses, costs and optimizers, on lists of numbers.

tools/logreg_train.py combines the first six, and docs/map.md follows it through them:
    scaling              standardize each column
    losses               the loss and the error of one prediction
    cost                 the cost J and its gradient
    optimizers/descent   one step of gradient descent
    optimizers/minimize  the training loop
    one_vs_all           many classes, from binary classifiers

Then, as you need them:
    softmax              many classes in one cost
    batches              the cost of a mini-batch
    sample_weights       weight the rows, to balance the classes
    standardization      a change of variables, for optimizers on unscaled columns
    network              hidden layers and backpropagation
"""
