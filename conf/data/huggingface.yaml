_target_: talkies.data.corpora.huggingface.load_huggingface
path: ???     # a name on the Hub, a saved dataset, or a CSV, TSV, JSON or Parquet file
subset: null
text_column: text
label_column: null
keep_unlabelled: false
drop_flagged: false
