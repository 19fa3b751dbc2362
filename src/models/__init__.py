"""Things that fit and predict. Each family keeps its predicting half free of training libraries."""
