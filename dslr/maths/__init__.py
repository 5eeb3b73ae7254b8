"""Linear algebra and statistics on lists of floats.

Read first:
    vectors             the dot product, and element-wise operations
    matrix              X·w and Xᵀ·r, the two products that training needs
    activations         sigmoid and softmax, which turn logits into probabilities
    stats               mean, variance, quantiles, skewness, kurtosis

Then, as you need them:
    correlation         Pearson's r, and the least-squares line
    empirical           histogram bins, and the Kolmogorov-Smirnov distance
    grouped_series      one column, grouped by class
    distributions       p-values of the normal, t, F and chi-squared distributions
    cholesky            linear equations, for Newton's method
    conjugate_gradient  the same, without forming the matrix
    sparse              a matrix that skips the zeros of 0/1 columns
"""
