"""Ridge and logistic regression, and calibration, on plain arrays."""
