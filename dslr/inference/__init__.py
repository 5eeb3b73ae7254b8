"""Statistical inference for an unpenalized linear or logistic regression. Read it in this order:

coefficients         the public function and its result: every step, in order
maximum_likelihood   the fit, and the likelihood-ratio statistic of a nested model
covariance           classical and cluster-robust standard errors, and the Wald statistic
regression_table     p-values, intervals, tests of whole terms, and goodness of fit
diagnostics          VIF, leverage, Cook's distance, studentized residuals and Hosmer-Lemeshow
bootstrap            standard errors and intervals from resamples
estimability         complete cases, aliasing, collinearity and separation
interactions         which products contain a term, and what that means for its estimate
summary              the printed tables
"""
