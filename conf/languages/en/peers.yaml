# What `ranking` draws wrong options from, beside the gazetteers and the catalogue's terms. The lists were written by a
# model. Commas part the entries, and | signs part the names of one thing. A change here changes some facts' options,
# and those facts are then ranked again.

# Words in the name of a relation that tell what its object is.
relations:
  LANGUAGE: language languages tongue speaks spoken
  CURRENCY: currency
  SYMBOL: symbol
  COMPANY: employer developer developed manufacturer manufactured company
  TOWN: birth birthplace born death died headquarters headquartered based capital city town hometown lives buried
  RELATIVE: spouse father mother child sibling wife husband son daughter brother sister married
  WRITER: author written writer novelist poet
  DIRECTOR: director directed screenwriter producer
  COMPOSER: composer composed
  ACTOR: cast stars starring actor
  SINGER: performer singer sung
  PAINTER: painter painted
  SCIENTIST: discovered discoverer invented inventor

# A second word only parts the things of one type that are no rivals for each other.
things:
  CONTINENT: Africa, Antarctica, Asia, Europe, North America, Oceania, South America
  PLANET: Mercury, Venus, Earth, Mars, Jupiter, Saturn, Uranus, Neptune
  COLOUR: red, blue, green, yellow, black, white, orange, purple, brown, pink, grey|gray
  ELEMENT: >-
    hydrogen, helium, lithium, beryllium, boron, carbon, nitrogen, oxygen, fluorine, neon, sodium, magnesium,
    aluminium|aluminum, silicon, phosphorus, sulphur|sulfur, chlorine, argon, potassium, calcium, titanium, vanadium,
    chromium, manganese, iron, cobalt, nickel, copper, zinc, gallium, germanium, arsenic, selenium, bromine, krypton,
    rubidium, strontium, silver, cadmium, tin, iodine, xenon, barium, tungsten, platinum, gold, bismuth, polonium,
    radon, radium, thorium, uranium, plutonium, iridium, osmium, palladium, rhodium, thallium
  SYMBOL: >-
    H, He, Li, Be, B, C, N, O, F, Ne, Na, Mg, Al, Si, P, S, Cl, Ar, K, Ca, Ti, V, Cr, Mn, Fe, Co, Ni, Cu, Zn, Ga, Ge,
    Se, Br, Kr, Rb, Sr, Zr, Ag, Cd, Sn, Sb, Xe, Cs, Ba, W, Pt, Au, Hg, Pb, Bi, Rn, Ra, Th, U, Pu
  CURRENCY: >-
    dollar, euro, pound, yen, yuan|renminbi, franc, peso, rupee, rouble|ruble, dinar, dirham, krona|krone, lira,
    shilling, rand, baht, ringgit, rupiah, zloty, forint, koruna, shekel, riyal|rial, naira, hryvnia, taka, kwacha, cedi
  SCHOOL: >-
    Harvard University|Harvard, Yale University|Yale, Princeton University|Princeton, Stanford University|Stanford,
    Columbia University|Columbia, Cornell University|Cornell, Duke University|Duke, Brown University|Brown,
    Dartmouth College|Dartmouth, Georgetown University|Georgetown, Johns Hopkins University|Johns Hopkins,
    Massachusetts Institute of Technology|MIT, California Institute of Technology|Caltech, McGill University|McGill,
    New York University|NYU, Northwestern University|Northwestern, Rutgers University|Rutgers, Purdue University|Purdue,
    University of Oxford|Oxford|Oxford University, University of Cambridge|Cambridge|Cambridge University,
    London School of Economics|LSE, University College London|UCL, University of Paris|Sorbonne, ETH Zurich|ETH,
    University of Chicago, University of Michigan, University of Pennsylvania, University of Toronto,
    University of Edinburgh, University of Glasgow, University of Vienna, University of Tokyo, University of Melbourne,
    University of Copenhagen, University of Bologna, Heidelberg University, Leiden University, Uppsala University
  COMPANY: >-
    Google|Alphabet, Microsoft, Apple, Amazon, Facebook|Meta, IBM, Intel, Oracle, Adobe, Cisco, Nvidia, Sony, Samsung,
    Nintendo, Sega, Ubisoft, Capcom, Konami, Atari, Valve, Nokia, Ericsson, Siemens, Philips, Bosch, Toyota, Honda,
    Nissan, Ford, Volkswagen, BMW, Fiat, Renault, Volvo, Boeing, Airbus, Disney, Netflix, Pfizer, Bayer, Novartis,
    Unilever, Nestlé, Walmart, IKEA, Nike, Adidas, Xerox, Kodak, Motorola, Panasonic, Toshiba, Hitachi, Fujitsu,
    Infineon, Autodesk, Mozilla, General Electric, General Motors, Goldman Sachs, Lockheed Martin, Texas Instruments
  AWARD: >-
    Nobel Prize in Physics, Nobel Prize in Chemistry, Nobel Prize in Literature, Nobel Peace Prize, Pulitzer Prize,
    Booker Prize, Turner Prize, Pritzker Prize, Abel Prize, Wolf Prize, Sakharov Prize, Templeton Prize, Turing Award,
    Hugo Award, Tony Award, Lasker Award, Peabody Award, Academy Award|Oscar, Grammy Award|Grammy, Emmy Award|Emmy,
    Fields Medal, Copley Medal, Newbery Medal, Heisman Trophy, Victoria Cross, Ballon d'Or, Palme d'Or, Golden Globe
  RIVER: >-
    Nile, Amazon, Danube, Rhine, Thames, Seine, Loire, Rhône, Elbe, Oder, Vistula, Volga, Dnieper, Tiber, Tagus, Ebro,
    Severn, Mersey, Clyde, Shannon, Meuse, Moselle, Ganges, Indus, Brahmaputra, Yangtze, Mekong, Irrawaddy, Amur,
    Tigris, Euphrates, Zambezi, Limpopo, Orinoco, Potomac, Hudson, Arno, Garonne, Neva, Weser
  SEA: >-
    Atlantic Ocean|Atlantic, Pacific Ocean|Pacific, Indian Ocean, Arctic Ocean, Mediterranean Sea|Mediterranean,
    Black Sea, North Sea, Baltic Sea|Baltic, Red Sea, Dead Sea, Caspian Sea|Caspian, Adriatic Sea|Adriatic, Irish Sea,
    Aegean Sea|Aegean, Arabian Sea, Caribbean Sea, Bering Sea, Yellow Sea, Tasman Sea, South China Sea, Persian Gulf,
    Gulf of Mexico, Bay of Bengal, Bay of Biscay, English Channel, Hudson Bay
  TEAM: >-
    Arsenal, Chelsea, Liverpool, Everton, Manchester United, Manchester City, Tottenham Hotspur|Tottenham, Aston Villa,
    Real Madrid, Barcelona, Bayern Munich, Borussia Dortmund, Juventus, AC Milan, Napoli, Ajax, Benfica, Celtic,
    Galatasaray, Boca Juniors, Flamengo
  TEAM AMERICAN: >-
    New York Yankees, Boston Red Sox, Chicago Cubs, Los Angeles Lakers, Chicago Bulls, Boston Celtics, Miami Heat,
    Dallas Cowboys, Green Bay Packers, Denver Broncos, Montreal Canadiens, Detroit Tigers, Pittsburgh Steelers
  BAND: >-
    The Beatles, The Rolling Stones, The Beach Boys, The Doors, The Kinks, The Clash, The Smiths, Pink Floyd, Queen,
    Led Zeppelin, Nirvana, Metallica, Radiohead, Coldplay, ABBA, U2, Oasis, Fleetwood Mac, Black Sabbath, Aerosmith
  GENRE MUSIC: >-
    alternative rock, blues, classical, country music|country, death metal, disco, electronic, folk, funk, gospel,
    grunge, hard rock, heavy metal, hip hop|hip-hop, indie rock, jazz, opera, pop, progressive rock, punk rock|punk,
    R&B, reggae, rock, salsa, soul, techno
  GENRE STORY: >-
    action, adventure, biography, comedy, crime, documentary, drama, fantasy, horror, musical, mystery, romance,
    romantic comedy, satire, science fiction|sci-fi, thriller, tragedy, western
  MOUNTAIN: >-
    Mount Everest|Everest, Mount Kilimanjaro|Kilimanjaro, Mount Fuji|Fuji, Mount Elbrus|Elbrus, Mount Etna|Etna,
    Mount Olympus|Olympus, Mount Kenya, Mount Ararat|Ararat, Mount Logan, Mount Kosciuszko|Kosciuszko, Mont Blanc,
    Denali|Mount McKinley, Aconcagua, Ben Nevis, Snowdon, Zugspitze, Matterhorn, K2
  PARTY: >-
    Democratic Party|Democrats, Republican Party|Republicans, Labour Party|Labour, Green Party|Greens, Liberal Party,
    Conservative Party|Conservatives|Tories, Communist Party, Socialist Party, Libertarian Party, Whig Party,
    Federalist Party, Progressive Party, Reform Party, Centre Party, Scottish National Party|SNP, Sinn Féin, Likud,
    Christian Democratic Union|CDU, Indian National Congress, African National Congress|ANC, Kuomintang
  BOOK: >-
    Hamlet, Macbeth, Faust, Ulysses, Dracula, Frankenstein, Middlemarch, Lolita, Ivanhoe, Candide, Walden, Moby-Dick,
    Don Quixote, Jane Eyre, Oliver Twist, Anna Karenina, Madame Bovary, Wuthering Heights, Great Expectations,
    Paradise Lost, Animal Farm, Treasure Island, Robinson Crusoe, Pride and Prejudice, War and Peace, Brave New World,
    Crime and Punishment, Les Misérables, Things Fall Apart, To Kill a Mockingbird

# A well-known person is ranked among others, since a model would prefer any famous name to a made-up one.
people:
  WRITER: >-
    William Shakespeare, Charles Dickens, Jane Austen, Mark Twain, George Orwell, Ernest Hemingway, Leo Tolstoy,
    Fyodor Dostoevsky, Franz Kafka, James Joyce, Virginia Woolf, Oscar Wilde, Victor Hugo, Jules Verne, Albert Camus,
    Marcel Proust, Thomas Mann, Hermann Hesse, Agatha Christie, Stephen King, J. K. Rowling, J. R. R. Tolkien,
    C. S. Lewis, H. G. Wells, F. Scott Fitzgerald, Herman Melville, Mary Shelley, Bram Stoker, Emily Brontë,
    George Eliot, Thomas Hardy, John Milton, John Steinbeck, William Faulkner, Harper Lee, Toni Morrison, Ian Fleming,
    Margaret Atwood, Edgar Allan Poe, Arthur Conan Doyle, Lewis Carroll, Roald Dahl, Isaac Asimov, Ray Bradbury,
    Frank Herbert, Aldous Huxley, Vladimir Nabokov, Gabriel García Márquez, Miguel de Cervantes, Gustave Flaubert,
    Johann Wolfgang von Goethe, Friedrich Schiller, Henrik Ibsen, Anton Chekhov, Chinua Achebe, Haruki Murakami,
    Umberto Eco, Salman Rushdie, Joseph Conrad, Daniel Defoe, Jack London, Dan Brown, Douglas Adams, Graham Greene
  DIRECTOR: >-
    Steven Spielberg, Alfred Hitchcock, Stanley Kubrick, Martin Scorsese, Quentin Tarantino, James Cameron,
    Christopher Nolan, Ridley Scott, George Lucas, Francis Ford Coppola, Orson Welles, Woody Allen, Tim Burton,
    David Lynch, David Fincher, Peter Jackson, Spike Lee, Wes Anderson, John Ford, Billy Wilder, Akira Kurosawa,
    Ingmar Bergman, Federico Fellini, Hayao Miyazaki, Roman Polanski, Oliver Stone, Ang Lee, Fritz Lang, Sergio Leone,
    Werner Herzog, Pedro Almodóvar, Kathryn Bigelow, Jane Campion, Robert Zemeckis, Ron Howard, Michael Curtiz
  COMPOSER: >-
    Wolfgang Amadeus Mozart, Ludwig van Beethoven, Johann Sebastian Bach, Richard Wagner, Giuseppe Verdi,
    Frédéric Chopin, Franz Schubert, Johannes Brahms, Pyotr Tchaikovsky, Antonio Vivaldi, Joseph Haydn, Franz Liszt,
    George Frideric Handel, Claude Debussy, Maurice Ravel, Giacomo Puccini, Gustav Mahler, Igor Stravinsky,
    Georges Bizet, Edvard Grieg, Edward Elgar, Jean Sibelius, George Gershwin, Leonard Bernstein, John Williams,
    Hans Zimmer, Ennio Morricone, Philip Glass, Benjamin Britten, Felix Mendelssohn
  ACTOR: >-
    Tom Hanks, Tom Cruise, Brad Pitt, Leonardo DiCaprio, Robert De Niro, Al Pacino, Marlon Brando, Harrison Ford,
    Denzel Washington, Morgan Freeman, Jack Nicholson, Johnny Depp, Keanu Reeves, Will Smith, Clint Eastwood,
    Humphrey Bogart, Cary Grant, John Wayne, Sean Connery, Charlie Chaplin, Meryl Streep, Julia Roberts, Kate Winslet,
    Nicole Kidman, Angelina Jolie, Audrey Hepburn, Marilyn Monroe, Cate Blanchett, Sandra Bullock, Emma Watson,
    Natalie Portman, Scarlett Johansson, Ingrid Bergman, Judi Dench
  SINGER: >-
    Elvis Presley, Michael Jackson, Bob Dylan, David Bowie, John Lennon, Paul McCartney, Elton John, Frank Sinatra,
    Bob Marley, Johnny Cash, Stevie Wonder, Bruce Springsteen, Freddie Mercury, Ed Sheeran, Leonard Cohen, Ray Charles,
    Taylor Swift, Whitney Houston, Aretha Franklin, Dolly Parton, Lady Gaga, Britney Spears, Tina Turner, Nina Simone
  PAINTER: >-
    Leonardo da Vinci, Pablo Picasso, Vincent van Gogh, Claude Monet, Salvador Dalí, Henri Matisse, Paul Cézanne,
    Edvard Munch, Gustav Klimt, Andy Warhol, Jackson Pollock, Frida Kahlo, Johannes Vermeer, Sandro Botticelli,
    Rembrandt van Rijn, Francisco Goya, Diego Velázquez, Edgar Degas, Paul Gauguin, René Magritte, Edward Hopper,
    Albrecht Dürer, Marc Chagall, Wassily Kandinsky
  SCIENTIST: >-
    Albert Einstein, Isaac Newton, Charles Darwin, Marie Curie, Galileo Galilei, Nikola Tesla, Thomas Edison,
    Louis Pasteur, Alexander Fleming, Alexander Graham Bell, Michael Faraday, James Clerk Maxwell, Niels Bohr,
    Max Planck, Ernest Rutherford, Gregor Mendel, Dmitri Mendeleev, Johannes Kepler, Nicolaus Copernicus, Alan Turing,
    Ada Lovelace, Stephen Hawking, Richard Feynman, Enrico Fermi, James Watt, Edward Jenner, Guglielmo Marconi,
    Johannes Gutenberg, Alfred Nobel, Rosalind Franklin, Tim Berners-Lee, William Herschel, Sigmund Freud, Edwin Hubble
  LEADER: >-
    George Washington, Abraham Lincoln, Thomas Jefferson, Theodore Roosevelt, John F. Kennedy, Ronald Reagan,
    Richard Nixon, Bill Clinton, Barack Obama, Donald Trump, Joe Biden, Winston Churchill, Margaret Thatcher,
    Tony Blair, Charles de Gaulle, Emmanuel Macron, Angela Merkel, Otto von Bismarck, Napoleon Bonaparte, Julius Caesar,
    Vladimir Lenin, Joseph Stalin, Vladimir Putin, Mao Zedong, Mahatma Gandhi, Jawaharlal Nehru, Nelson Mandela,
    Fidel Castro, Justin Trudeau, Narendra Modi, Golda Meir, Benazir Bhutto
  FOUNDER: >-
    Bill Gates, Steve Jobs, Mark Zuckerberg, Jeff Bezos, Elon Musk, Larry Page, Sergey Brin, Larry Ellison, Henry Ford,
    Walt Disney, Richard Branson, Warren Buffett, Sam Walton, Michael Dell, Jack Dorsey, Jack Ma, Andrew Carnegie,
    John D. Rockefeller, Rupert Murdoch, Ted Turner, Phil Knight, Coco Chanel, Enzo Ferrari, Linus Torvalds

# If one name of a line is right, another of that line may be right too, so it is no option.
overlapping:
  - United Kingdom, England, Scotland, Wales, Northern Ireland, British, English, Scottish, Welsh, Northern Irish
  - Ireland, Northern Ireland, Irish, Northern Irish
  - Germany, Prussia, East Germany, West Germany, German, Prussian
  - >-
    Soviet Union, Russia, Ukraine, Belarus, Estonia, Latvia, Lithuania, Moldova, Georgia, Armenia, Azerbaijan,
    Kazakhstan, Kyrgyzstan, Tajikistan, Turkmenistan, Uzbekistan
  - Soviet, Russian, Ukrainian, Belarusian
  - Czechoslovakia, Czech Republic, Slovakia, Czechoslovak, Czech, Slovak
  - Yugoslavia, Serbia, Croatia, Slovenia, Montenegro, Kosovo, North Macedonia, Bosnia and Herzegovina
  - Yugoslav, Serbian, Croatian, Slovenian, Montenegrin, Bosnian
  - Ottoman Empire, Turkey, Ottoman, Turkish
  - China, Taiwan, Hong Kong, Macao, Chinese, Taiwanese, Mandarin, Cantonese
  - Netherlands, Holland, Dutch, Flemish
  - Persian, Dari, Tajik
  - Hindi, Urdu
  - Malay, Indonesian
  - Spanish, Castilian
  - Australia, Oceania
  - author, writer, novelist, poet, playwright, essayist, screenwriter, journalist, critic, translator
  - >-
    musician, singer, songwriter, composer, conductor, drummer, guitarist, pianist, violinist, rapper, record producer
  - artist, painter, sculptor, illustrator, cartoonist, designer, photographer, architect
  - actor, comedian, film director, film producer, filmmaker, screenwriter, broadcaster, television presenter
  - physicist, chemist, biochemist, astronomer, mathematician, computer scientist, engineer, inventor
  - biologist, biochemist, botanist, zoologist, naturalist, geologist, geographer, explorer
  - physician, doctor, surgeon, psychiatrist, psychologist
  - politician, statesman, diplomat, activist, lawyer, judge, jurist
  - businessperson, entrepreneur, industrialist, banker, philanthropist
  - philosopher, theologian, priest, missionary, historian, sociologist, economist, anthropologist, archaeologist
  - footballer, football player, coach
  - dancer, choreographer
  - football, association football, American football
  - rock, pop, punk rock, grunge, heavy metal, death metal, hard rock, alternative rock, indie rock, progressive rock
  - soul, R&B, funk, disco, gospel, blues
  - action, adventure, thriller, crime, mystery
  - fantasy, science fiction, horror, adventure
  - romance, romantic comedy
  - Christianity, Protestantism, Anglicanism, Lutheranism, Methodism, Presbyterianism, Quakerism
  - Christianity, Catholicism, Mormonism
  - Atlantic Ocean, North Sea, Irish Sea, Caribbean Sea, Gulf of Mexico, Bay of Biscay, English Channel
  - Pacific Ocean, Bering Sea, Yellow Sea, Tasman Sea, South China Sea
  - Indian Ocean, Arabian Sea, Bay of Bengal
  - Mediterranean Sea, Adriatic Sea, Aegean Sea

# These are true of too many subjects to be a wrong option.
too_broad: scientist, scholar, athlete, educator, teacher, author, writer, artist, drama
