_target_: talkies.models.cast_analysis.model.LeadModel
names: null   # a run of +experiment=words on first names
penalty: 1.0  # of the ridge regression on a film's words
c: 10.0       # of the logistic regression that joins it with what the cast says
