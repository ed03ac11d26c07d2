# Model-written sentences that have the same words whether or not they state the fact, so that only grammar tells.
#
# VERB is what joins X to Y in a wording, such as "was born in", and PREP is its last word. ELSE is the VERB of a
# similar relation. PEER is another subject, RIVAL another object, and THING an object of ELSE.
verbs:
  stated:
    - X VERB Y.
    - X VERB Y LATER.
    - X VERB Y LATER.
    - In 1987, X VERB Y.
    - X, WHO ELSE THING, VERB Y.
    - X, WHO VERB Y, ELSE THING.
    - X ELSE THING and VERB Y.
    - X VERB Y but ELSE THING.
    - X VERB Y, and PEER PREP RIVAL.
    - PEER VERB RIVAL, and X PREP Y.
    - PEER VERB RIVAL, but X VERB Y.
    - X and PEER VERB Y and RIVAL respectively.
    - PEER and X VERB RIVAL and Y, respectively.
    - Like PEER, X VERB Y.
    - Unlike PEER, X VERB Y.
    - The book mentions PEER and also X, WHO VERB Y.
    - X, WHO VERB Y, is not much talked about.
    - X VERB Y rather than RIVAL.
  not stated:
    - X, WHO ELSE Y, VERB RIVAL.
    - X, WHO VERB RIVAL, ELSE Y.
    - X ELSE Y and VERB RIVAL.
    - X VERB RIVAL but ELSE Y.
    - X ELSE Y LATER.
    - X VERB RIVAL, and PEER PREP Y.
    - PEER VERB Y, and X PREP RIVAL.
    - PEER VERB Y, but X VERB RIVAL.
    - X and PEER VERB RIVAL and Y respectively.
    - PEER and X VERB Y and RIVAL, respectively.
    - Unlike X, PEER VERB Y.
    - The book mentions X and also PEER, WHO VERB Y.
    - X is often linked with PEER, WHO VERB Y.
    - X VERB RIVAL rather than Y.
    - X VERB RIVAL, long before anyone had heard of Y.
    - X, WHO VERB RIVAL, is the topic of a talk at Y.
    - X VERB RIVAL. The next chapter turns to Y.
    - X VERB LONGER LATER.
    - X VERB LONGER.
verbs of persons:
  stated:
    - X, the ROLE of NAME, VERB Y.
    - NAME's ROLE X VERB Y.
    - NAME had a ROLE, X. HE VERB Y.
    - X had a long life. HE VERB Y LATER.
    - X is a ROLE of mine. HE ELSE THING and VERB Y.
  not stated:
    - NAME, the ROLE of X, VERB Y.
    - X's ROLE NAME VERB Y.
    - X's ROLE VERB Y LATER.
    - X had a ROLE, NAME. HE VERB Y.
    - X worked with a ROLE called NAME, who VERB Y.
# NOUN names the object, as "father" does.
nouns:
  stated:
    - Y is the NOUN of X.
    - Y was the NOUN of X.
    - Y, the NOUN of X, DID.
    - X's NOUN, Y, DID.
    - X's NOUN Y DID.
    - The NOUN of X, Y, DID.
    - X NOUN Y DID.
    - NAME, a ROLE of X's NOUN Y, DID.
    - Y, X's NOUN, DID.
    - X's NOUN was Y.
  not stated:
    - Y, a ROLE of the NOUN of X, DID.
    - Y, a ROLE of X's NOUN, DID.
    - Y was compared with the NOUN of X.
    - X's NOUN, RIVAL, was mentioned along with Y.
    - RIVAL, the NOUN of X, DID, as did Y.
    - Y, the NOUN of PEER, DID, and so did X.
    - Y is the NOUN of PEER, a rival of X.
    - X is the ROLE of Y, whose NOUN DID.

noun of:
  P22: [father]
  P25: [mother]
  P40: [son, daughter, eldest son, only child]
  P26: [wife, husband, second wife, widow]
  P3373: [brother, sister, younger brother, twin sister]
  P112: [founder, co-founder]
  P169: [chief executive, CEO]
  P50: [author]
  P57: [director]
  P58: [screenwriter]
  P86: [composer]
  P162: [producer]
  P178: [developer]
  P123: [publisher]
  P127: [owner]
  P749: [parent company]
  P36: [capital, capital city]
  P19: [birthplace]
# If Y is X's father, then X is Y's child.
inverse: {P22: P40, P25: P40, P36: P1376}

fillers:
  LATER: [in 1955, in May 2003, many years ago, that spring, after all, at the age of 30, as expected, before the war]
  DID: [was in the news, came up in the debate, drew a large crowd, is pictured here, was praised, features in the film]
  ROLE: [friend, colleague, cousin, neighbour, business partner, nephew, lawyer, pupil, doctor, assistant, aunt]
  HE: [He, She]
  LONGER: [Port Y, New Y, Fort Y, Little Y, Y Falls, Y Heights, Y Junction, Y Whitaker, Y Moreno, Santa Y, Mount Y,
    Y Bay, Y II, Grace Y, Y Springs]

# Sentences that deny or ask something else, and may stand beside any passage.
asides:
  - Do not forget this.
  - Are you ready?
  - It was not easy.
  - Who knew?
  - Nobody was surprised.
  - What comes next?
  - Don't worry.
  - I never liked history.
  - Shall we go on?
  - No photographs survive.
  - Can you help?
  - If in doubt ask.
  - The rest is not known.
  - Why not read more?
  - Perhaps you knew.
  - That was no small thing.
