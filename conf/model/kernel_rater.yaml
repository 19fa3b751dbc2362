_target_: talkies.models.kernel_rater.model.KernelModel
figures: [formulas, frequency, build]  # groups of readability features; or flesch
word_levels: null   # a run of +experiment=words on CEFR levels: adds the share of words at each level
encoder: sentence-transformers/all-MiniLM-L6-v2  # gives static word vectors; null does without
figure_scale: 0.7   # these two set how much the features and the vectors count in a distance
meaning_scale: 0.9
rbf_weight: 1.0     # these three weigh the parts of the kernel; 0 leaves one out
linear_weight: 0.5
term_weight: 0.1
penalty: 0.3
version_weight: 3.0  # of the training articles in data.versions, against the ratings; 0 does not learn from them
