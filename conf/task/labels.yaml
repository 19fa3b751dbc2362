_target_: talkies.tasks.labels.LabelTask
metric: map         # on validation: picks the best checkpoint, and is what a sweep optimises
thresholds: global  # or per_label
val_share: 0.15     # these three apply only where the corpus gives no split
test_share: 0.15
split_seed: 0
bootstrap: 500      # resamples behind each interval
