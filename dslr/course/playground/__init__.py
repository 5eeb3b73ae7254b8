"""The interactive demos of `dslr learn` and `dslr play`.

The library's own code computes every frame in advance. `demos.js` only swaps frames.

    samples     the data: invented, or sampled from the user's table
    demo        the base class, controls and layers, and their HTML
    formatting  numbers and expressions in the formulas
    plots       the plots that several demos share
    outlier, scaling, manual_fit, gradient_descent, one_vs_all, decision_boundary, threshold,
    hidden_layer, least_squares, bias_variance
                one demo each
    page        the demos and the lessons as one HTML page
"""
