_target_: talkies.data.leads.LeadLoader
path: ???   # a folder of works
table: ???  # with an id or file, and lead and lead_gender
