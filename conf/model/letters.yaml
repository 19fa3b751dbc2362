_target_: talkies.models.letters.model.LetterModel
features: runs      # the paper's name1 to name11 or word1 to word7, or runs: every run of up to five letters
classifier: maxent  # bayes, tree or maxent
c: 2.0              # maxent's; lower is smoother
