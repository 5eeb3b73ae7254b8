"""Evaluation metrics, with their confidence intervals and baselines. Read them in this order:

classification   accuracy, precision, recall, F1, the Wilson interval and McNemar's test
regression       RMSE, and R² with its interval
probabilities    log loss, ROC AUC, the Brier score, average precision and calibration
score            `Score`, which holds the metrics of one evaluation and formats them
threshold        the decision threshold that minimizes the misclassification cost
"""
