"""Models that find where one segment ends and the next begins."""
