"""Files to Documents, and Documents to a corpus."""
