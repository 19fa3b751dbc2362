_target_: talkies.data.corpora.leads.load_leads
path: ???   # a folder of works
table: ???  # with an id or file, and lead and lead_gender
