"""Match the names of subtitle files to the films in IMDb's `title.basics.tsv.gz`."""
