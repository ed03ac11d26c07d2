# The word lists by which exposure/facts/wording.py reads a relation in the user's own words. They are model-written.
# Forms and parts of speech come from lemminflect, which knows nothing of the meanings that are listed here.
prepositions: >-
  aboard about above across after against along alongside among around as at before behind below beneath beside between
  beyond by down during for from in inside into near of off on onto opposite out outside over past since than through
  throughout to toward towards under until up upon via with within without
adverbs: also best better first last now once often originally still well
modals: can cannot could may might must should will would
# With a preposition, the past form of these is active, as in "worked for". That of any other is passive: "signed in".
active: >-
  abdicate act advocate agree aim air ally appeal appear apply argue arise arrive begin belong benefit boil border
  break breed campaign care clash coach collaborate collapse collide come compete consist contribute convert cooperate
  correspond crash dance date deal debut defect depart depend die differ disappear dock drain drive drop drown dwell
  emerge emigrate empty end enlist enrol enroll erupt escape evolve exist experiment explode fall feed fight finish
  flee float flourish flow fly focus freeze go graduate graze grow happen hatch hibernate immigrate interact intern
  invest land last lead lecture lie live lobby look lose melt merge migrate move negotiate nest occur open operate
  originate participate partner pass peak perform perish pitch play practice practise preach premiere preside prey
  protest race react rebel refer reign rely relocate reside resign respond result retire retreat return revolt ride
  rise rule run sail secede serve settle sing sink sit speak specialise specialize split spread stand star start stay
  stem struggle study succeed suffer surrender take talk teach testify tour train transfer travel triumph turn vanish
  volunteer vote walk win withdraw work
active_phrases: [signed for, signed with, wrote for, separated from, changed to, changed into, called for, joined in]
passive_phrases: [taken from, spoken in, grown in, passed in, won in, broken into, split into, served with, led from]
# These participles tell of a lasting state, and so take "is" and not "was".
lasting: >-
  abbreviate administer affiliate associate base border call carry cause classify compose connect contain cover define
  depict derive describe encode express extract find flavor flavour govern grow headquarter house include know link
  list locate maintain make manage measure name need obtain operate own power produce regulate relate represent require
  serve set situate speak spread store surround transmit treat twin use wear
# These happen somewhere and at some time, so "in" after them answers "where" or "when".
happenings: >-
  arrest assassinate base bear begin build bury capture close complete crown destroy die discover dissolve educate elect
  end establish execute film form found grow happen headquarter hold imprison incorporate invent kill land launch live
  locate make manufacture murder occur open originate premiere publish raise record release reside settle shoot sign
  sink situate start
# What these verbs and nouns lead to is a thing, even if it has a person's name, as "Oliver Twist" has.
things: >-
  appear architect author build builder character compose composer create creator design designer develop developer
  direct director discover edit editor establish found founder illustrate invent inventor launch make manufacture own
  owner paint painter pen produce producer publish record release sculpt sing star translate win write writer
people: >-
  adviser advisor ancestor apprentice assistant aunt boyfriend bride brother child consort cousin daughter descendant
  disciple divorce father follower friend girlfriend godparent granddaughter grandfather grandmother grandson husband
  lover marry mate mentor mother nephew niece pupil sibling sister son spouse stepparent tutor uncle wed widow wife
# These lead to a person about as often as to a thing, and a name such as "Plato" does not tell which.
either: >-
  abduct admire advise ally appoint assassinate beat betray coach collaborate defeat employ enemy fight fire follow heir hire
  influence inspire kill love manage meet murder name oppose overthrow portray precede predecessor replace rival shoot
  student succeed successor surrender teach teacher train voice work
# Nouns for a person, beyond those of kinds.yaml.
roles: >-
  animator assassin captain ceo chair chairman chairperson chancellor co-founder commander creator discoverer founder
  frontman governor head host judge librettist lyricist manager mayor monarch narrator officer owner perpetrator premier
  investor president signatory presenter protagonist referee ruler showrunner speaker vocalist winner
# "X is a member of Y", where other nouns take "the".
one_of_many: >-
  agency allotrope alloy alumna alumnus branch brand breed child citizen class co-founder colony complication component
  county descendant district division element employee example exclave feature follower form friend genre graduate
  ingredient instance island kind landmark member moon native neighbor neighborhood neighbour neighbourhood parasite
  part province pupil recipient region resident satellite source species spin-off state student subclass subfield
  subset subspecies subsidiary suburb symptom territory tributary type unit variant variety version
# "Music by" is something that the subject has, while "a novel by" is what it is.
credits: art artwork choreography cinematography design illustrations libretto lyrics music opinion screenplay words
# "Is in the state of" asks for a state.
classifiers: city country county district island kingdom province region state town village
# These are read as nouns although they could be verbs.
nouns: >-
  aliases arms arts awards colors colours goals floors ingredients languages letters matches members names notes pages
  parents points products results sales seats species sports students subjects terms units votes words works
adjectives: adjacent close equal equivalent identical native next opposite present similar
# The catalogue knows these names, but they have other senses too: a painting's artist did not perform it.
loose_names: [artist, singer, parent of]
# The question of these entries asks for an organisation, although the object may be a person.
also_of_people: [developer, employer]
# "Born in" means the one or the other, by its object.
twins: [[place of birth, date of birth], [place of death, date of death]]
