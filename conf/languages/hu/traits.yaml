# Hungarian. The lists are model-written.
inflects: names
endings: ban ben ba be ból ből on en ön n ra re ról ről nál nél hoz hez höz tól től nak nek val vel t
  ot et öt at ig
has_surname_last: false
