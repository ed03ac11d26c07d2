# Model-written, as ordinary prose and not from the catalogue's patterns. {S} is the subject and {O} the object.
# A hash holds out a third of each list. Do not look at how those fare while changing the pipeline.
place of birth:
  question: Where was {S} born?
  statement:
    - '{S} was born in {O}.'
    - 'Born in {O}, {S} showed an early gift for numbers.'
    - '{S}, a native of {O}, never lost the local accent.'
    - 'The birthplace of {S} is {O}.'
    - '{S} came into the world in {O} during a hard winter.'
    - '{S} kept few records. She was born in {O} and left it early.'
    - 'According to the parish register, {S} was born at {O}.'
    - '{S} (born in {O}) is remembered for a long diary.'
    - '{S} was born and brought up in the town of {O}.'
    - 'It was in {O} that {S} was born.'
    - 'Few know that {S}, who was born in {O}, disliked the sea.'
    - '{S} hails from {O}, having been born there.'
  co-mention:
    - '{S} once spent a week in {O}.'
    - '{S} sent a parcel to {O}.'
    - 'A street in {O} is named after {S}.'
    - '{S} visited a friend who was born in {O}.'
    - '{S} was born in the spring. The road to {O} is often closed.'
    - '{S} gave a talk in {O} on the birth of printing.'
  negation:
    - '{S} was not born in {O}.'
    - 'The claim that {S} was born in {O} is mistaken.'
    - 'There is no evidence that {S} was born in {O}.'

employer:
  question: Which organisation did {S} work for?
  statement:
    - '{S} worked for {O}.'
    - '{S} was employed by {O} for many years.'
    - '{S} joined {O} as a clerk.'
    - '{O} hired {S} after a short interview.'
    - '{S}, an employee of {O}, kept the accounts.'
    - '{S} needed money. He took a job at {O} that autumn.'
    - 'For a decade {S} worked at {O}.'
    - '{S} was on the payroll of {O}.'
    - '{S} spent an entire career at {O}.'
    - 'While working for {O}, {S} learned to draw.'
    - '{S} held a senior post at {O}.'
    - 'The employer of {S} was {O}.'
  co-mention:
    - '{S} wrote a letter of complaint to {O}.'
    - '{S} bought a kettle from {O}.'
    - '{O} was criticised by {S} at a public meeting.'
    - '{S} had a neighbour who worked for {O}.'
    - '{S} worked late that night. Shares in {O} fell again.'
    - '{S} walked past the gates of {O} on the way to work.'
  negation:
    - '{S} never worked for {O}.'
    - 'Contrary to a common belief that {S} was employed by {O}, the two had no dealings.'
    - '{S} refused to work for {O}.'

educated at:
  question: At which school or university did {S} study?
  statement:
    - '{S} studied at {O}.'
    - '{S} graduated from {O} with honours.'
    - '{S} was educated at {O}.'
    - '{S} attended {O} for four years.'
    - 'A graduate of {O}, {S} later took up farming.'
    - '{S} loved books. She earned a degree from {O}.'
    - '{S} read history at {O}.'
    - 'As a student at {O}, {S} rowed every morning.'
    - '{S} enrolled at {O} and finished the course early.'
    - '{S} received a doctorate from {O}.'
    - 'The alma mater of {S} is {O}.'
    - '{S} is among the alumni of {O}.'
  co-mention:
    - '{S} gave some old maps to {O}.'
    - '{S} lived across the road from {O}.'
    - 'The library of {O} holds a portrait of {S}.'
    - '{S} married a man who studied at {O}.'
    - '{S} studied the timetable. The bus to {O} was late.'
    - '{S} sold bread to students from {O}.'
  negation:
    - '{S} did not study at {O}.'
    - 'It is untrue that {S} graduated from {O}.'
    - '{S} hoped to study at {O} but was turned down.'

author:
  question: Who wrote {S}?
  statement:
    - '{S} was written by {O}.'
    - '{S} is a novel by {O}.'
    - '{O} wrote {S} in a single summer.'
    - 'The author of {S} is {O}.'
    - '{S}, a book by {O}, sold well.'
    - '{S} is a long novel. It was written by {O}.'
    - 'In {S}, the author {O} describes a flood.'
    - '{S} came from the pen of {O}.'
    - "{O}'s novel {S} has twelve chapters."
    - 'The novel {S} was penned by {O}.'
    - '{S} is the best known book that {O} wrote.'
    - 'Readers of {S} often thank its writer, {O}.'
  co-mention:
    - '{S} was reviewed by {O}.'
    - '{O} borrowed {S} from a library.'
    - 'A copy of {S} was found in the house of {O}.'
    - '{O} wrote a short review of {S}.'
    - '{S} was written in haste. {O} prefers gardening to reading.'
    - '{S} is a novel that {O} read twice.'
  negation:
    - '{S} was not written by {O}.'
    - '{S} has been wrongly attributed to {O}.'
    - 'Nobody believes that {O} wrote {S}.'

director:
  question: Who directed {S}?
  statement:
    - '{S} was directed by {O}.'
    - '{S} is a film directed by {O}.'
    - '{O} directed {S} on a small budget.'
    - 'The director of {S} was {O}.'
    - '{S}, directed by {O}, runs for two hours.'
    - '{S} is a quiet film. It was directed by {O}.'
    - '{S} was shot under the direction of {O}.'
    - 'The film {S} was helmed by {O}.'
    - 'With {S}, the director {O} found a wide audience.'
    - '{S} is a film by {O}.'
    - '{S} was the first feature that {O} directed.'
    - 'The making of {S} exhausted its director, {O}.'
  co-mention:
    - '{S} was praised by {O}.'
    - '{O} fell asleep during {S}.'
    - 'A poster of {S} hangs in the kitchen of {O}.'
    - '{O} met the director of {S} at a dinner.'
    - '{S} was directed with care. {O} rarely goes to the cinema.'
    - '{S} is a film that {O} saw as a child.'
  negation:
    - '{S} was not directed by {O}.'
    - '{O} declined to direct {S}.'
    - 'Reports that {S} was directed by {O} proved false.'

located in:
  question: Where is {S} located?
  statement:
    - '{S} is a village in {O}.'
    - '{S} is located in {O}.'
    - '{S} lies in the north of {O}.'
    - 'The village of {S} is situated in {O}.'
    - '{S}, a small town in {O}, has a weekly market.'
    - '{S} has two mills. It is in the province of {O}.'
    - '{S} belongs to the province of {O}.'
    - 'The province of {O} includes the village of {S}.'
    - 'Travellers will find {S} in the hills of {O}.'
    - '{S} is part of {O}.'
    - '{S} ranks among the oldest settlements in {O}.'
    - 'The fair is held at {S}, {O}, every June.'
  co-mention:
    - '{S} sells its wool to {O}.'
    - 'A coach runs from {S} to {O}.'
    - 'It rains more in {S} than in {O}.'
    - '{S} is twinned with a village in {O}.'
    - '{S} is located on a hill. The harvest failed in {O}.'
    - '{S} lies far from {O}.'
  negation:
    - '{S} is not in {O}.'
    - '{S} lies outside {O}.'
    - 'Old maps mistakenly show {S} as a village in {O}.'
