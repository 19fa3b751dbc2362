_target_: talkies.data.folder.load_folder
path: ${talkies.sample:}  # subtitle files at any depth, and a labels.csv
label_column: null        # null takes the column named labels, genres or the like
extra_labels: []          # more columns to learn from, such as [subgenres, tags]; tags.csv may hold that one
within_labels: []         # keep only works whose labels are all among these
ignore_genres: [Documentary, Film-Noir, Sport]  # dropped from a column named genres, as in the benchmark
keep_unlabelled: false    # true reads an empty cell as "no label applies"
drop_flagged: false       # true leaves out files in another language or far too short
