"""Model selection: which rows train a model, and which rows test it.

Read the first two rows first:
    splits            stratified holdout and stratified k-fold, on row indices
    cross_validation  fit on each fold's training rows, and predict its test rows
    scoring           all the metrics that apply to those predictions
    evaluations       one score for each way of splitting, and their table
    splitters         the three ways to split a data set: by row, by group and by time
    strategy          which splitters apply, which one is primary, and holdout or k-fold
    groups            find the group column
    duplicates        find duplicate rows
    time_order        find the time column
    bias_variance     what a training score and a cross-validated score say about a model
    refit             check the final fit against the model that was scored
"""
