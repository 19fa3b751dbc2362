_target_: talkies.tasks.segments.SegmentTask
metric: balance     # F1 - Pk, since Pk alone rewards placing few boundaries; or pk, window_diff, f1, near_f1
count_given: books  # which documents are told their number of segments: books, always or never
tolerance: 1        # units by which a boundary may be off for near_f1
oracle: false       # for TextTiling, add a row with each test document's best w and k
folds: null         # cross-validate over all the data
val_share: 0.15  # of the training set of each fold
bootstrap: 500
