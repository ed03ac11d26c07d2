# Words that show what a name stands for, separated by spaces; _ joins the words of one entry.

# As in "the film Alien" and "Alien is a film". The occupations of catalogue/terms.yaml mark people.
nouns:
  FILM: film movie documentary sitcom miniseries episode telenovela television_series tv_series drama_series soap_opera
  BOOK: novel novella book play poem essay treatise memoir autobiography biography tragedy story textbook manga trilogy
  MUSIC: >-
    song single album ep mixtape track hit ballad hymn anthem opera operetta ballet oratorio symphony cantata concerto
  SOFTWARE: >-
    video_game computer_game arcade_game adventure_game role-playing_game puzzle_game strategy_game platform_game
    shooter software operating_system browser app application console programming_language smartphone
  BAND: band duo trio quartet supergroup rock_group pop_group hop_group girl_group vocal_group
  TEAM: club team
  PARTY: political_party party
  SCHOOL: university college school academy
  ORGANISATION: >-
    company corporation firm organization organisation bank airline agency manufacturer conglomerate charity label
    institute institution association society foundation retailer subsidiary newspaper magazine orchestra
    think_tank radio_station television_station television_channel startup nonprofit federation
  WATER: river stream creek tributary lake reservoir bay inlet canal strait
  PLACE: >-
    city town village hamlet municipality commune township borough suburb neighborhood neighbourhood district county
    province region parish settlement community locality canton island archipelago peninsula mountain peak volcano
    valley park airport station stadium castle palace museum church cathedral temple mosque monastery bridge dam
    building house hospital resort port prefecture capital seat state highway

# The last word of a name, or the one before its "of": "Harvard University", "Gulf of Mexico".
heads:
  SCHOOL: University College School Academy Polytechnic Conservatory Conservatoire Seminary Gymnasium Lycée Tech
  PARTY: Party
  TEAM: FC F.C. AFC CF SC United Rovers Wanderers Athletic
  BAND: Band Quartet Trio Orchestra
  AWARD: Award Awards Prize Medal Trophy Fellowship Oscar Grammy Emmy Order Cross
  ORGANISATION: >-
    Institute Company Corporation Inc Inc. Ltd Ltd. Co. Corp Corp. LLC Limited Group Bank Association Society Council
    Committee Commission Department Ministry Agency Bureau Office Foundation Union League Federation Organization
    Organisation Records Studios Pictures Productions Entertainment Press Times Post Journal News Network Airlines
    Airways Motors Systems Technologies Industries Laboratory Laboratories Army Navy Force Corps Senate Congress
    Parliament Assembly Court Board Club Service Administration Authority Trust Fund Alliance Nations Media Software
  WATER: River Creek Brook Sea Ocean Lake Bay Gulf Strait Canal Reservoir Sound
  PLACE: >-
    City County Province District Region State Township Municipality Parish Borough Prefecture Oblast Voivodeship
    Territory Republic Kingdom Empire Duchy Island Islands Isle Peninsula Mountain Mountains Range Valley Hills Desert
    Forest Park Beach Coast Canyon Falls Street Avenue Road Square Airport Station Stadium Castle Palace Museum
    Cathedral Abbey Church Temple Bridge Dam Tower Hospital Center Centre Library Hall House Cemetery Memorial
  EVENT: >-
    War Wars Battle Siege Revolution Treaty Act Games Olympics Cup Championship Championships Festival Contest
    Conference Convention Day Age Ages Era Dynasty Prix Tournament Series Program Programme Project

# The first word of a name: "Lake Erie".
openers:
  WATER: Lake River Loch Rio Río
  PLACE: Mount Mt. Fort Port Cape San Santa São
  TEAM: FC FK AFC AC SV Real

# Whole names.
names:
  PARTY: Democrat Democrats Democratic Republican Republicans Labour Labor Conservative Liberal Whig Tory
  AWARD: Palme_d'Or Oscar_Award Grammy Emmy BAFTA Golden_Globe Golden_Lion Golden_Bear Ballon_d'Or Légion_d'honneur

# Places that the gazetteer of cities and American states lacks.
regions: >-
  Africa Asia Europe America Antarctica Oceania North_America South_America Central_America Latin_America Middle_East
  Caribbean Scandinavia Siberia Great_Britain Ontario Quebec Alberta Manitoba Saskatchewan British_Columbia Nova_Scotia
  New_Brunswick Newfoundland Yukon Queensland Tasmania New_South_Wales Western_Australia South_Australia Bavaria Saxony
  Tuscany Sicily Catalonia Andalusia Normandy Brittany Yorkshire Lancashire Cornwall Devon Kent Essex Surrey Sussex
  Punjab Kerala Karnataka Gujarat Maharashtra Rajasthan Bengal West_Bengal Tamil_Nadu Uttar_Pradesh Tibet Persia D.C.

# Capitalised adjectives that name no country.
adjectives: >-
  African Asian European Arab Arabic Latin Roman Western Eastern Christian Catholic Protestant Jewish Muslim Islamic
  Hindu Buddhist Native Hispanic Victorian Nazi Communist Marxist Olympic Celtic Persian Byzantine Hebrew Baroque
