"""TF-IDF with logistic regression."""
