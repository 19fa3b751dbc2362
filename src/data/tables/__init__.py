"""Tables as people save them, and the labels in them."""
