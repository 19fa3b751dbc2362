"""The index over a collection of works: building it, and asking it for neighbours and search results."""
