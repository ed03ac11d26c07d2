# Common nouns, which no tagger marks. The first of the names between | signs is the one that facts use.
terms:
  OCCUPATION: [
    actor|actress, activist, anthropologist, archaeologist, architect, artist, astronaut, astronomer, athlete, author,
    banker, baseball player, basketball player, biochemist, biologist, botanist, boxer, broadcaster,
    businessperson|businessman|businesswoman, cartoonist, chef, chemist, chess player, choreographer, coach, comedian,
    composer, computer scientist, conductor, cricketer, critic, cyclist, dancer, designer, diplomat, drummer,
    economist, educator, engineer, entrepreneur, essayist, explorer, farmer, film director, film producer, filmmaker,
    footballer|soccer player, football player, geographer, geologist, golfer, guitarist, historian, ice hockey player,
    illustrator, industrialist, inventor, journalist, judge, jurist, lawyer|attorney, linguist, mathematician,
    missionary, musician, naturalist, novelist, nurse, painter, philanthropist, philosopher, photographer, physician,
    physicist, pianist, playwright|dramatist, poet, politician, priest, psychiatrist, psychologist, racing driver,
    rapper, record producer, scholar, scientist, screenwriter, sculptor, singer, singer-songwriter, sociologist,
    soldier, songwriter, statesman, surgeon, swimmer, teacher, television presenter, tennis player, theologian,
    translator, violinist, wrestler, writer, zoologist,
  ]
  GENRE: [
    action, adventure, alternative rock, blues, comedy, country music, crime, death metal, disco, drama, electronic,
    fantasy, folk, funk, gospel, grunge, hard rock, heavy metal, hip hop|hip-hop, historical, horror, indie rock, jazz,
    mystery, pop, pop rock, progressive rock, punk rock|punk, R&B|rhythm and blues, reggae, rock, romance,
    romantic comedy, science fiction|science-fiction|sci-fi, soul, thriller, western,
  ]
  SPORT: [
    American football, association football|soccer, badminton, baseball, basketball, boxing, chess, cricket,
    field hockey, football, golf, handball, ice hockey, lacrosse, netball, rugby, rugby league, rugby union, snooker,
    table tennis, tennis, volleyball, water polo,
  ]
  RELIGION: [
    Anglicanism|Anglican, Buddhism|Buddhist, Catholicism|Catholic|Roman Catholic|Roman Catholicism,
    Christianity|Christian, Hinduism|Hindu, Islam|Muslim, Judaism, Lutheranism|Lutheran, Methodism|Methodist,
    Mormonism|Mormon, Presbyterianism|Presbyterian, Protestantism|Protestant, Quakerism|Quaker, Sikhism|Sikh,
  ]
  INSTRUMENT: [
    bass guitar|bassist, cello|cellist, clarinet|clarinetist, drums|drummer, flute|flautist|flutist, guitar|guitarist,
    harp|harpist, organ|organist, piano|pianist, saxophone|saxophonist, trombone|trombonist, trumpet|trumpeter,
    violin|violinist,
  ]
  LANGUAGE: [
    Arabic, Bengali, Dari, Dutch, English, French, German, Greek, Hebrew, Hindi, Indonesian, Italian, Japanese, Korean,
    Malay, Mandarin, Pashto, Persian|Farsi, Polish, Portuguese, Russian, Spanish, Swahili, Swedish, Tamil, Thai,
    Turkish, Urdu, Vietnamese,
  ]
