# Relations that other packs word although the catalogue has no entry for them. With these, those packs cover
# all of BEAR. Each has its Wikidata property, and the English sentence that the relation model is asked.
head of government: {property: P6, english: 'The head of government of {subject} is {object}.'}
continent: {property: P30, english: '{subject} is on the continent of {object}.'}
family: {property: P53, english: '{subject} belongs to the family {object}.'}
librettist: {property: P87, english: 'The libretto of {subject} was written by {object}.'}
editor: {property: P98, english: '{subject} was edited by {object}.'}
native language: {property: P103, english: 'The mother tongue of {subject} is {object}.'}
taxon rank: {property: P105, english: '{subject} is a taxon with the rank of {object}.'}
home venue: {property: P115, english: '{subject} plays its home games at {object}.'}
owner: {property: P127, english: 'The owner of {subject} is {object}.'}
operator: {property: P137, english: 'The operator of {subject} is {object}.'}
creator: {property: P170, english: 'The creator of {subject} is {object}.'}
parent taxon: {property: P171, english: '{subject} is a taxon within {object}.'}
manufacturer: {property: P176, english: '{subject} is manufactured by {object}.'}
crosses: {property: P177, english: '{subject} is a bridge over {object}.'}
series: {property: P179, english: '{subject} belongs to the series {object}.'}
doctoral adviser: {property: P185, english: '{subject} wrote a doctorate under {object}.'}
twin town: {property: P190, english: '{subject} is twinned with {object}.'}
body of water: {property: P206, english: '{subject} lies on the shore of {object}.'}
production company: {property: P272, english: '{subject} was made by the production company {object}.'}
place of publication: {property: P291, english: '{subject} was published in {object}.'}
cinematographer: {property: P344, english: 'The cinematographer of {subject} was {object}.'}
original language: {property: P364, english: '{subject} was made in the language {object}.'}
voice type: {property: P412, english: '{subject} sings with the voice of a {object}.'}
playing position: {property: P413, english: '{subject} plays as a {object}.'}
taxonomic type: {property: P427, english: '{subject} is the type of the taxon {object}.'}
broadcaster: {property: P449, english: '{subject} was first broadcast on {object}.'}
occupant: {property: P466, english: '{subject} is the home of {object}.'}
cause of death: {property: P509, english: '{subject} died of {object}.'}
highest point: {property: P610, english: '{object} is the highest point of {subject}.'}
religious order: {property: P611, english: '{subject} belongs to the religious order {object}.'}
lyricist: {property: P676, english: 'The words of the song {subject} are by {object}.'}
language spoken: {property: P1412, english: '{subject} speaks {object}.'}
present in work: {property: P1441, english: '{subject} is a character in {object}.'}
country for sport: {property: P1532, english: '{subject} competes for {object}.'}
place of detention: {property: P2632, english: '{subject} was imprisoned in {object}.'}
mountain range: {property: P4552, english: '{subject} is in the mountain range {object}.'}
writing language: {property: P6886, english: '{subject} wrote in {object}.'}
form of work: {property: P7937, english: '{subject} is a work in the form of a {object}.'}
historic county: {property: P7959, english: '{subject} lies in the historic county of {object}.'}
