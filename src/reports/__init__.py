"""Results as plots and pages."""
