"""Any encoder with one linear head: the network behind boundaries, tags and ratings."""
