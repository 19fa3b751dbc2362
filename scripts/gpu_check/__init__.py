"""Try and time every GPU path, without a network or a data set."""
