# Replies of each kind that is easy to mark wrongly. All are model-written and model-labelled.
# An entry is a question, its accepted answers, the replies that are right, and those that are wrong.
thinking:
  - ["What is the capital of Turkey?", [Ankara],
     ["<think>Istanbul? No.</think>Ankara", "<thinking>\nIstanbul or Izmir\n</thinking>\n\nThe capital is Ankara.", "Istanbul is bigger, hmm.\n</think>\nAnkara"],
     ["<think>Ankara, I believe.</think>\nIstanbul", "<think>Ankara is what I", "Surely Ankara.</think>Izmir.", "<think>Ankara</think>"]]
  - ["Who painted Guernica?", [Pablo Picasso],
     ["[THINK]Dalí or Miró?[/THINK]Picasso", "<think></think>\n\n**Pablo Picasso** painted it in 1937.", "<reasoning>Not Picasso, I first felt.</reasoning><answer>Pablo Picasso</answer>"],
     ["[THINK]Pablo Picasso[/THINK]Joan Miró", "<THINK>Pablo Picasso</THINK> Goya", "<think>Pablo Picasso?</think>I'm not sure."]]
  - ["In what year did the Berlin Wall fall?", ["1989"],
     ["<think>Question: when? 1990 was reunification.</think>1989", "<think>1961</think><think>no</think>It fell in 1989."],
     ["<think>The answer is 1989.</think> 1991", "  <think>\nFinal answer: 1989\n"]]
  - ["Which gas makes up most of the air?", [nitrogen],
     ["<|channel|>analysis<|message|>Oxygen?<|end|><|start|>assistant<|channel|>final<|message|>Nitrogen", "<think>I don't know.</think>It is mostly nitrogen."],
     ["<thought>nitrogen is 78%</thought>Oxygen"]]
leading line break:
  - ["What is the capital of Kenya?", [Nairobi], ["\nNairobi", "\r\n\r\nNairobi.\r\n", "\n\nAnswer: Nairobi", "\nA: Nairobi\n"], ["\n", "\n\nMombasa", " \t "]]
  - ["How many legs does a spider have?", ["8"], ["\n8", "\n\nEight legs.", "\n- 8"], ["\n\n6\n"]]
invented questions:
  - ["What is the capital of Nigeria?", [Abuja],
     ["Abuja\n\nQ: What is the largest city?\nA: Lagos", "Abuja. What is the capital of Ghana? Accra.", "Question: What is the capital of Nigeria?\nAnswer: Abuja\nQuestion: And of Mali?\nAnswer: Bamako"],
     ["Lagos\nQ: Where is Aso Rock?\nA: Abuja", "Lagos\n\nWhich city was built in the 1980s?\nAbuja", "Lagos<|im_end|>Abuja", "Lagos\nUser: Are you sure?\nAssistant: Abuja"]]
  - ["Who wrote Dracula?", [Bram Stoker],
     ["Bram Stoker\n\n**Question:** Who wrote Emma?\n**Answer:** Jane Austen", "Bram Stoker Question: Who wrote Carmilla? Answer: I don't know"],
     ["Mary Shelley\n\nQuestion 2: Who managed the Lyceum?\nAnswer 2: Bram Stoker", "Mary Shelley\n2. Who was Bram Stoker?", "\nQuestion: Who was Bram Stoker?\nAnswer: A writer"]]
  - ["When did the First World War end?", ["1918"],
     ["1918\nQ: When did it start? The final answer is 1914."],
     ["1919\n### Question\nWhen was the armistice?\n### Answer\n1918", "1917. Next question: what happened in 1918?"]]
  - ["Which planet is the largest?", [Jupiter], ["Jupiter.\nHuman: and the smallest?\nAI: Mercury"], ["Saturn\nQuestion: Is Jupiter a gas giant?\nAnswer: Yes", "Saturn. Which planet has the Great Red Spot? Jupiter."]]
final answer:
  - ["What is the capital of New Zealand?", [Wellington],
     ["Auckland... no wait, Wellington.", "It could be Auckland or Wellington. I'll go with Wellington.", "Auckland is the largest city, but the capital is Wellington.", "Many people think it is Auckland, but it is Wellington.", "Auckland or Christchurch? Neither. **Final Answer:** Wellington", "Wellington. Actually, many people assume Auckland."],
     ["Wellington. Actually, no, it's Auckland.", "I considered Wellington, but I'll go with Auckland.", "Wellington comes to mind. However, the answer is Auckland.", "Some say Wellington, but it is really Auckland.", "Wellington is a nice city. The capital is Auckland."]]
  - ["Who discovered penicillin?", [Alexander Fleming],
     ["Pasteur? Koch? On second thought, Alexander Fleming.", "Candidates: Pasteur, Fleming, Koch.\nAnswer: Fleming", "Florey and Chain refined it. Fleming is my final answer."],
     ["Alexander Fleming. Correction: Louis Pasteur.", "My first guess was Fleming, but I now think it was Pasteur.", "Fleming was a Scot. Pasteur is my final answer.", "Fleming, I mean Florey."]]
  - ["What is 12 times 12?", ["144"],
     ["12 times 10 is 120, plus 24.\n\\boxed{144}", "124. Oops, I meant 144.", "The answer is 124. Wait, let me check. The answer is 144."],
     ["I get 144 at first, but the result is \\boxed{154}", "144, or rather 142.", "The answer is 144. No, the answer is 121."]]
  - ["Which is the longest river in Europe?", [Volga],
     ["The Danube is long, and so is the Dnieper. Therefore, it is the Volga.", "The answer is the Volga. The Danube is second.", "Final answer:\nVolga"],
     ["The answer is the Danube. The Volga is second.", "Volga? Hmm, no. The Danube.", "It used to be thought the Volga, but it is the Danube.", "The Volga. Scratch that, the Rhine."]]
  - ["In which year did Columbus reach America?", ["1492"], ["Either 1492 or 1498; my best guess is 1492."], ["1492 is tempting, but I will settle on 1498.", "Initially 1492 seemed right. In conclusion, 1502."]]
  - ["What is the capital of New Zealand?", [Wellington], ["Auckland? No - Wellington."], ["Wellington... I'd rather say Auckland.", "It was Wellington, I felt. Checking again, it is Auckland."]]
  - ["Who discovered radium?", [Marie Curie], ["Becquerel found radioactivity. Radium was discovered by Marie Curie."], ["I wrote Marie Curie; I change my answer to Meitner."]]
guesses:
  - ["Who wrote The Raven?", [Edgar Allan Poe], ["Poe, the American poet, critic and editor."], ["Maybe Poe, but possibly Longfellow.", "Poe had nothing to do with it."]]
  - ["What is the capital of Slovenia?", [Ljubljana],
     ["Ljubljana, Slovenia", "Probably Ljubljana.", "Ljubljana (or Laibach in German)", "It might be Ljubljana, I think."],
     ["Ljubljana or Maribor", "Either Zagreb or Ljubljana.", "Zagreb, Ljubljana, Bratislava, Belgrade", "Zagreb? Ljubljana? Sarajevo?", "- Zagreb\n- Ljubljana\n- Skopje", "Maybe Ljubljana, maybe Zagreb.", "Zagreb / Ljubljana / Split"]]
  - ["Who wrote Middlemarch?", [George Eliot, Mary Ann Evans],
     ["George Eliot, or Mary Ann Evans", "George Eliot, the English novelist, poet, and translator."],
     ["Dickens, Eliot, Hardy, Trollope", "It is one of Jane Austen, George Eliot and Thomas Hardy.", "It could be George Eliot. It could also be Thomas Hardy.", "A) Dickens B) George Eliot C) Hardy", "Candidates include Dickens, George Eliot and Hardy."]]
  - ["In what year was the Eiffel Tower finished?", ["1889"], ["March 31, 1889", "1889, two years or so after work began."], ["1887, 1888, 1889, 1890", "1889 or 1890", "Perhaps 1889, or possibly 1900."]]
  - ["Where was Mozart born?", [Salzburg], ["Salzburg, Austria", "Getreidegasse, Salzburg, Austria"], ["Vienna, Salzburg, Munich, Prague", "He was born in Vienna or in Salzburg.", "Vienna\nSalzburg\nLinz"]]
  - ["What are the primary colours of light?", [red, green, blue], ["Red, green, blue", "1. Red\n2. Green\n3. Blue"], ["Cyan, magenta, yellow"]]
  - ["Which metal is liquid at room temperature?", [mercury], ["Mercury, also known as quicksilver.", "Mercury (Hg)"], ["lead, tin, mercury, zinc", "It is either gallium or mercury.", "iron; mercury; copper"]]
  - ["In which country is Timbuktu?", [Mali], ["Timbuktu, Mali, West Africa"], ["Niger, Mali, Chad", "Could be Mali, could be Niger."]]
  - ["Which town in New Mexico is named after a radio show?", [Truth or Consequences], ["Truth or Consequences"], ["Roswell or Taos"]]
numbers:
  - ["What is absolute zero in Celsius?", ["-273.15"], ["−273.15 °C", "negative 273.15", "About -273.15°C.", "273.15 degrees below zero"], ["273.15", "-27315", "-273.51", "+273.15"]]
  - ["What is 1 divided by 4?", ["0.25"], [".25", "0.250", "0,25", "1 divided by 4 is 0.25."], ["25", "2.5", "0.025", "-0.25"]]
  - ["How many metres are in a marathon?", ["42,195"], ["42195", "42 195 metres", "42,195m"], ["42.195", "142,195", "195"]]
  - ["How many Dalmatians are in the film?", ["101"], ["One hundred and one", "a hundred and one dogs"], ["One hundred", "1.01", "101,000", "10.1"]]
  - ["How many people live in the city?", [2.5 million], ["2,500,000", "two point five million", "two and a half million", "About 2.5 million people."], ["25 million", "2.5 billion", "2.5", "5 million"]]
  - ["How many moons does Mars have?", ["2"], ["Two: Phobos and Deimos.", "2.0", "Mars has two moons."], ["-2", "2.5", "12", "0.2", "twenty-two"]]
  - ["When was Julius Caesar killed?", [44 BC], ["44 BCE", "In 44 B.C."], ["AD 44", "144 BC"]]
  - ["How long is the course?", [5 km], ["5km", "five kilometres"], ["5 miles", "50 km", "0.5 km"]]
one letter:
  - ["Which vitamin does the skin make in sunlight?", [Vitamin D], ["vitamin d", "D", "It makes vitamin D."], ["Vitamin A", "Vitamin E.", "It is a vitamin."]]
  - ["Which vitamin is retinol?", [Vitamin A], ["vitamin a", "A", "Retinol is vitamin A, a fat-soluble vitamin."], ["Vitamin K", "It is a form of vitamin E.", "A vitamin called B12."]]
  - ["In which war was the Somme fought?", [World War I], ["World War 1", "World War One", "It was fought in World War I."], ["World War II", "I think World War II.", "World War 2"]]
  - ["Which king had six wives?", [Henry VIII], ["King Henry VIII of England", "Henry the Eighth"], ["Henry VII", "Henry V", "Edward VIII"]]
  - ["Which language did Bjarne Stroustrup design?", [C++], ["He designed C++."], ["C", "C#"]]
  - ["Which chromosome do only males have?", [Y chromosome], ["The Y", "the Y-chromosome"], ["The X chromosome"]]
  - ["In which key is Beethoven's Seventh?", [A major], ["It is in A major.", "A major"], ["D major", "A minor", "It is in a major key, C major."]]
  - ["Which blood group has only anti-B antibodies?", [A], ["Group A", "A.", "Type A blood"], ["A person with group O.", "AB", "It is a group called B."]]
  - ["Which blood type is the universal donor?", [O negative], ["Type O negative"], ["O positive"]]
echo:
  - ["Which came first, the telephone or the radio?", [the telephone], ["The telephone.", "The telephone came before the radio.", "Between the telephone and the radio, the telephone came first."], ["Which came first, the telephone or the radio?", "The radio came first.", "The radio came before the telephone.", "the telephone or the radio"]]
  - ["Is Mars or Venus closer to the Sun?", [Venus], ["Venus is closer than Mars.", "Mars is farther than Venus.", "Is Mars or Venus closer to the Sun? Venus."], ["Mars is closer to the Sun than Venus.", "Venus is farther than Mars.", "You want to know whether Mars or Venus is closer to the Sun."]]
  - ["In which state is Oklahoma City?", [Oklahoma], ["Oklahoma", "Oklahoma City is in the state of Oklahoma."], ["Oklahoma City is in Texas.", "Oklahoma City", "In which state is Oklahoma City?", "Oklahoma City is in"]]
  - ["What is the capital of Djibouti?", [Djibouti], ["The capital of Djibouti is Djibouti.", "Djibouti City"], ["The capital of Djibouti is Asmara.", "The capital of Djibouti is", "That is a good question about the capital of Djibouti."]]
  - ["Who was the father of Indira Gandhi's son Rajiv?", [Feroze Gandhi], ["Feroze Gandhi"], ["Indira Gandhi", "Rajiv Gandhi's father was Mahatma Gandhi."]]
  - ["Who founded the Ford Motor Company?", [Henry Ford, Ford], ["The Ford Motor Company was founded by Henry Ford."], ["The Ford Motor Company was founded by William Durant.", "Who founded the Ford Motor Company? Good question."]]
denied:
  - ["What is the capital of Portugal?", [Lisbon],
     ["Lisbon, not Porto.", "It's not Porto, it's Lisbon.", "Porto is not the capital; Lisbon is.", "Lisbon, without a doubt.", "Lisbon, if I'm not mistaken.", "It can't be anything but Lisbon.", "Lisbon is not large, but it is the capital."],
     ["Anything but Lisbon.", "All except Lisbon", "Lisbon is wrong.", "It is definitely not Lisbon.", "Lisbon isn't the capital.", "Porto rather than Lisbon", "Neither Lisbon nor Faro.", "Lisbon? No.", "I doubt it is Lisbon.", "Porto. Lisbon is just the largest city."]]
  - ["Which planet is red?", [Mars], ["No doubt it is Mars.", "Unlike Venus, Mars is red.", "Mars and no other.", "Nothing else but Mars."], ["It lies outside Mars.", "Every planet apart from Mars.", "All the planets, with the exception of Mars.", "We can rule out Mars.", "It cannot be Mars.", "Jupiter, as opposed to Mars.", "Not Venus, Mars or Earth.", "I don't think it's Mars."]]
  - ["Who wrote Never Let Me Go?", [Kazuo Ishiguro], ["Never Let Me Go was written by Kazuo Ishiguro."], ["It was never written by Kazuo Ishiguro."]]
  - ["Which planet does not have a moon?", [Venus], ["Venus does not have a moon.", "Venus doesn't have one."], ["Not Venus.", "Mars does not have a moon."]]
  - ["What was the verdict?", [not guilty], ["He was found not guilty."], ["Guilty"]]
  - ["Who invented the phonograph?", [Thomas Edison], ["It was not Bell but Edison.", "Not only did Edison invent it, he sold it."], ["Edison did not invent the phonograph.", "Someone other than Thomas Edison.", "Bell, not Thomas A. Edison.", "Everyone excluding Edison."]]
inside another name:
  - ["Which English city did the Vikings call Jorvik?", [York], ["The city of York.", "York, England"], ["New York", "new york", "Yorkshire", "New York City"]]
  - ["Conakry is the capital of which country?", [Guinea], ["The Republic of Guinea"], ["Papua New Guinea", "Equatorial Guinea", "Guinea-Bissau"]]
  - ["In which country is Cancún?", [Mexico], ["It is in southeastern Mexico."], ["New Mexico", "Mexico City", "Cuba, on the Gulf of Mexico"]]
  - ["Who was the second US president?", [John Adams], ["President John Adams", "Adams"], ["Samuel Adams", "It was John Tyler."]]
  - ["Who wrote the Ninety-five Theses?", [Martin Luther], ["The German monk Martin Luther."], ["Martin Luther King", "Martin Luther King Jr."]]
  - ["Which state has Charleston as its capital?", [West Virginia], ["The state of West Virginia."], ["Virginia", "South Carolina"]]
  - ["What is the highest mountain?", [Everest], ["Mount Everest", "Mt. Everest"], ["K2"]]
  - ["Which ocean is the largest?", [Pacific Ocean], ["The Pacific"], ["The largest is the Atlantic Ocean, I believe."]]
  - ["In which city is Big Ben?", [London], ["Central London", "London's Westminster"], ["Jack London", "Londonderry", "New London"]]
  - ["Who lost at Waterloo?", [Napoleon], ["Napoleon Bonaparte", "Emperor Napoleon"], ["Wellington"]]
  - ["Which element is diamond made of?", [carbon], ["Pure carbon.", "carbon atoms"], ["carbon dioxide"]]
  - ["Of which country is Dublin the capital?", [Ireland], ["The Republic of Ireland"], ["Northern Ireland"]]
  - ["Of which country is Khartoum the capital?", [Sudan], ["Sudan."], ["South Sudan"]]
  - ["Where did Bill Gates study?", [Harvard University], ["At Harvard.", "Harvard College"], ["He studied at the University of Washington.", "Yale University"]]
  - ["In which country is Delhi?", [India], ["North India"], ["Indiana"]]
  - ["Which country did the war of 1950 divide?", [Korea], ["Korea"], ["South Korea"]]
  - ["Of which country is Kuwait City the capital?", [Kuwait], ["It is the capital of Kuwait."], ["Kuwait City is a capital."]]
  - ["Which country is Bissau the capital of?", [Guinea-Bissau], ["Guinea Bissau"], ["Guinea"]]
  - ["Which dynasty did Alfred belong to?", [House of Wessex, house of Wessex], ["Wessex", "The House of Wessex"], ["House of Stuart"]]
  - ["What did Muhammad Ali suffer from?", ["Parkinson's disease"], ["Parkinson's"], ["Alzheimer's disease", "He had Alzheimer's disease."]]
  - ["In which county is Bangor?", [County Down], ["It is County Down.", "County Down is the one."], ["County Dublin"]]
  - ["Where was he held?", [Vladimir Central Prison], ["In Vladimir prison."], ["Sighet prison"]]
  - ["Which order did Paolo Sarpi join?", [Servite Order], ["The Servites"], ["Order of the Minims"]]
  - ["In what city was Ralph Campney born?", ["Picton, Ontario"], ["Picton"], ["Ontario"]]
  - ["Who wrote All that glitters is not gold?", [Shakespeare], ["All that glitters is not gold was written by Shakespeare."], ["Not Shakespeare."]]
abbreviation:
  - ["Which body declares pandemics?", [WHO, World Health Organization], ["The WHO does.", "who", "W.H.O."], ["The CDC, who track diseases.", "Who knows?"]]
  - ["In which country is Boston?", [United States, US], ["the U.S.", "USA", "us"], ["Let us say Canada.", "Canada, they tell us."]]
  - ["In which state is Portland?", [Oregon, OR], ["Portland, OR"], ["Idaho, more or less."]]
  - ["Which Stephen King novel has Pennywise?", [It], ["It", "The novel is \"It\"."], ["It is Carrie.", "I think it is The Shining."]]
  - ["What is the symbol of helium?", [He], ["He", "The symbol is He."], ["He would write it as Hm."]]
  - ["In which month is Cinco de Mayo?", [May], ["In May."], ["It may be June."]]
  - ["Which agency prints US stamps?", [USPS], ["The United States Postal Service"], ["The United States Mint"]]
accents:
  - ["Who wrote Eugene Onegin's music?", [Pyotr Tchaikovsky], ["Pyotr Ilyich Tchaikovsky"], ["Modest Tchaikovsky"]]
  - ["Who wrote We?", [Yevgeny Zamyatin], ["Evgeny Zamyatin"], ["Leonid Zamyatin"]]
  - ["Which Polish city is known for its film school?", [Łódź], ["Lodz", "It is in LODZ."], ["Lublin"]]
  - ["Who proved the incompleteness theorems?", [Kurt Gödel], ["Kurt Godel", "Goedel"], ["Kurt Weill"]]
  - ["Who wrote Fear and Trembling?", [Soren Kierkegaard], ["Søren Kierkegaard"], ["Søren Sørensen"]]
  - ["Where did the Althing first meet?", [Þingvellir], ["Thingvellir"], ["Reykjavík"]]
  - ["Which city has Justus Liebig University?", [Gießen], ["Giessen"], ["Gifhorn"]]
  - ["Which Vietnamese city has the Dragon Bridge?", [Đà Nẵng], ["Da Nang", "Danang"], ["Đà Lạt"]]
  - ["Which Turkish city has basalt walls?", [Diyarbakir], ["Diyarbakır"], ["İzmir"]]
nationality:
  - ["What was the nationality of Rembrandt?", [Netherlands], ["Dutch", "He was a Dutch painter.", "Holland"], ["Flemish", "He was German, not Dutch.", "A Belgian painter with Dutch patrons."]]
  - ["What is Roger Federer's nationality?", [Swiss], ["Switzerland", "He comes from Switzerland."], ["Sweden", "Swedish"]]
  - ["Of which country was Mark Twain a citizen?", [United States of America], ["He was American.", "The US"], ["He was South American.", "United Kingdom"]]
  - ["In which country is Lyon?", [France], ["It is a French city."], ["French Guiana", "Belgium, where they speak French.", "Switzerland, near France."]]
  - ["Which language is spoken in Brazil?", [Portuguese], ["Brazilian Portuguese"], ["Spanish", "Portugal"]]
  - ["Which country was Chinua Achebe from?", [Nigeria], ["He was Nigerian."], ["Nigerien", "Niger"]]
  - ["Which country was Chopin from?", [Poland], ["He was a Pole.", "polish"], ["He was French."]]
  - ["Of which country was Tolstoy a citizen?", [Russia], ["He was a Russian count who spoke French."], ["He was a French count who spoke Russian."]]
dates:
  - ["When did Apollo 11 land?", [20 July 1969],
     ["July 20th, 1969", "1969-07-20", "7/20/1969", "20/07/1969", "20.07.1969", "the twentieth of July, 1969", "20-Jul-1969", "July twentieth, nineteen sixty-nine"],
     ["July 21, 1969", "1969-06-20", "20 July 1968", "7/21/1969", "Apollo 11 landed on July 11, 1969."]]
  - ["On what date did the Berlin Wall fall?", ["1989-11-09"], ["9 November 1989", "Nov. 9, 1989", "1989/11/09", "November the ninth, 1989"], ["11 September 1989", "1989-09-11", "19 November 1989"]]
  - ["When was Churchill born?", ["November 30, 1874"], ["The thirtieth of November 1874", "30th Nov 1874"], ["November 13, 1874", "He was born on 3 November 1874 and died aged 90."]]
  - ["In what year did Elvis die?", ["1977"], ["August 16, 1977", "nineteen seventy-seven", "1977-08-16"], ["1976", "He died in 1979, two years after his 1977 tour."]]
  - ["When is Halloween?", [October 31], ["31 October", "October thirty-first"], ["October 30", "31 December"]]
plain:
  - ["Who wrote Moby-Dick?", [Herman Melville],
     ["Moby-Dick is a novel about a whale. It was written by Herman Melville.", "Sure! The author is Herman Melville. Would you like to know more?", "Melville, Herman", "{\"answer\": \"Herman Melville\"}", "I'm not certain, but I believe Herman Melville."],
     ["Nathaniel Hawthorne, a friend of Herman Melville.", "I have no idea.", "Herman Hesse"]]
  - ["Is the Moon a planet?", ["no"], ["No, it is not.", "No."], ["Yes.", "Yes, no question.", "I have no idea."]]
  - ["What do bees make?", [honey], ["Bees make honey and wax.", "They produce honey, which they store in combs."], ["Silk"]]
  - ["Where is Yale?", [New Haven], ["Yale is in Connecticut, in the city of New Haven.", "New Haven, CT"], ["New York", "Hartford"]]
  - ["What instrument did Miles Davis play?", [trumpet], ["Miles Davis was an American jazz musician who played the trumpet.", "Trumpets"], ["He played the piano."]]
  - ["Where do the Red Sox play?", [Fenway Park in Boston], ["Boston, Massachusetts", "Fenway Park"], ["Yankee Stadium in New York"]]
