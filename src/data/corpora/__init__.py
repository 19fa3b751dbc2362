"""A loader for each config in `conf/data`, and what makes a corpus sound."""
