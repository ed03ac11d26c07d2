# Romanian. The lists are model-written.
inflects: names
finals: a
endings: ei ului ul
letters:
  ş: ș
  ţ: ț
  Ş: Ș
  Ţ: Ț
