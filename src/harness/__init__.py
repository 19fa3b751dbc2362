"""What `train.py` needs around a run: its config and its folder."""
