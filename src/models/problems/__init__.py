"""What each task gives to a model's `fit`, and what it wants back."""
