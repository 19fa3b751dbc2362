"""Files to Documents: finding, decoding, parsing and cleaning."""
