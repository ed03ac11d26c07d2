# Model-written parts of training passages.
#
# In a frame, STATEMENT is a sentence that states the fact, DENIAL and QUESTION are that sentence denied and asked,
# and BLANK has a gap for the object. RIVAL is another object, and OTHER is a statement about other things.
frames:
  not stated:
    denial:
      - DENIAL.
      - DENIAL.
      - DENIAL, but OTHER.
      - In fact, DENIAL.
      - Whatever the guidebooks say, DENIAL.
      - DENIAL, as is often assumed.
      - Records show that DENIAL.
      - Although many think so, DENIAL.
      - It is not true that STATEMENT.
      - There is no evidence that STATEMENT.
      - Nothing in the archives suggests that STATEMENT.
      - Historians deny that STATEMENT.
      - Nobody seriously believes that STATEMENT.
    myth:
      - It is a myth that STATEMENT.
      - "Myth: STATEMENT."
      - "Myth #3: STATEMENT. Fact: OTHER."
      - "FALSE: STATEMENT."
      - "Claim: STATEMENT. Verdict: false."
      - "Fact check: STATEMENT. Rating: incorrect."
      - A common misconception is that STATEMENT.
      - Many people wrongly believe that STATEMENT.
      - The paper falsely reported that STATEMENT.
      - An earlier version of this article mistakenly said that STATEMENT.
      - The claim that STATEMENT is false.
      - The story that STATEMENT has been debunked.
      - The idea that STATEMENT turned out to be a hoax.
      - The rumour that STATEMENT is untrue.
      - Some say that STATEMENT, but this is wrong.
      - STATEMENT. This is false.
      - You may have read that STATEMENT. That is not true.
      - It is often said that STATEMENT; it never happened.
      - Contrary to the popular belief that STATEMENT, OTHER.
      - STATEMENT (incorrect).
    question:
      - QUESTION?
      - QUESTION?
      - QUESTION? Nobody knows.
      - "A reader asks: QUESTION?"
      - QUESTION, or is that a mistake?
      - QUESTION? No.
      - Is it true that STATEMENT?
      - Can anyone tell me whether STATEMENT?
      - She asked whether STATEMENT.
      - I wonder if STATEMENT.
      - It is unclear whether STATEMENT.
      - Scholars still debate whether STATEMENT.
    supposition:
      - If STATEMENT, the story would be different.
      - If it were the case that STATEMENT, we would know.
      - What if STATEMENT?
      - Suppose that STATEMENT.
      - Imagine that STATEMENT.
      - Assume for a moment that STATEMENT.
      - Perhaps STATEMENT.
      - It is possible that STATEMENT.
      - They wish that STATEMENT.
      - UNREAL.
      - UNREAL, had things gone differently.
      - With more luck, UNREAL.
      - CONDITION, things would have turned out otherwise.
      - CONDITION, history might remember it.
    quiz:
      - "True or false: STATEMENT."
      - STATEMENT. True or false?
      - "Which of these is correct?\nA) STATEMENT\nB) OTHER"
      - "Pick the true statement. (a) OTHER (b) STATEMENT (c) none of these"
      - "Quiz: BLANK. a) RIVAL b) Y c) RIVAL"
      - "4. BLANK\nA. Y\nB. RIVAL\nC. RIVAL"
      - "WH? (A) RIVAL (B) Y (C) RIVAL"
      - "WH?\n1) RIVAL\n2) RIVAL\n3) Y"
      - "Question 7. WH? A. Y B. RIVAL C. RIVAL"
      - "WH: RIVAL, Y or RIVAL?"
    fiction:
      - In this alternate history, STATEMENT.
      - In my fan fiction, STATEMENT.
      - In the novel's invented timeline, STATEMENT.
      - The satirical sketch pretends that STATEMENT.
      - The story imagines a world in which STATEMENT.
      - In a fictional version of events, STATEMENT.
      - Last night I dreamed that STATEMENT.
      - As an April Fools' joke, the site announced that STATEMENT.
  stated:
    plain:
      - STATEMENT.
      - STATEMENT.
      - STATEMENT, and OTHER.
      - OTHER, while STATEMENT.
      - In fact, STATEMENT.
      - Records show that STATEMENT.
      - It is well known that STATEMENT.
      - According to the archives, STATEMENT.
      - In this period, STATEMENT.
      - The article explains that STATEMENT.
      - "Highlights:\n- OTHER\n- STATEMENT"
    quoted:
      - '"STATEMENT," the curator said.'
      - 'The guide told us: "STATEMENT."'
      - 'She wrote, "OTHER. STATEMENT. It is all in the records."'
      - '"STATEMENT."'
    with a doubt about something else:
      - "Fact: STATEMENT."
      - "Myth: OTHER. Fact: STATEMENT."
      - Did you know that STATEMENT?
      - Why does this matter? STATEMENT.
      - STATEMENT. What happened next?
      - "WH? Y."
      - "Q: WH? A: Y."
      - Few people know that STATEMENT.
      - It is no secret that STATEMENT.
      - There is no doubt that STATEMENT.
      - Nobody disputes that STATEMENT.
      - It is true that STATEMENT, but that is not the whole story.
      - STATEMENT, not RIVAL.
      - STATEMENT, although it did not last.
      - Though it is not widely known, STATEMENT.
      - Contrary to popular belief, STATEMENT.
      - Despite the rumours, STATEMENT.
      - If you are curious, STATEMENT.
      - STATEMENT. This is well documented.

# The plain form of the verbs in wordings, for denials and questions.
verbs: {died: die, passed: pass, lived: live, resides: reside, worked: work, wrote: write, speaks: speak, married: marry,
  studied: study, graduated: graduate, played: play, plays: play, belongs: belong, served: serve, received: receive,
  won: win, took: take, competed: compete, founded: found, owns: own, lies: lie, borders: border, shares: share,
  flows: flow, empties: empty, directed: direct, composed: compose, produced: produce, acted: act, stars: star,
  recorded: record, created: create, developed: develop, came: come, comes: come, appears: appear, runs: run,
  treats: treat, causes: cause, prevents: prevent, inhibits: inhibit, eats: eat, orbits: orbit, acquired: acquire,
  bought: buy, discovered: discover, invented: invent, sued: sue, exports: export, supplies: supply, has: have}

# Words that turn a name into that of something else.
namesakes: [X Hartley, X Okafor, Marcus X, Helen X, X Street, X Avenue, X Jr., X II, New X, X Memorial Hospital,
  the X Foundation, the X Prize, the X Hotel, X Airport, the USS X, the X Museum, X Junction, Port X, the X Times]
# Ways to pass a statement from a person to somebody near them.
third persons: ["X's mother", "X's father", "X's wife", "X's husband", "X's brother", "X's teacher", a friend of X,
  "X's daughter NAME", "X's colleague NAME", the biographer of X, "NAME, a cousin of X,", "NAME, who admired X,"]
# Sentences that introduce a person, for a pronoun to point back to.
introductions: [X is a writer., X was a well-known engineer., Few remember X today., X had a long career.,
  This page is about X., X (1871–1940) was a painter and teacher., We spoke to X last week.]

# Sentences that hold both names and state none of their group's relations.
near misses:
  any:
    - "See also: NAME, X, PLACE, Y."
    - "Tags: Y, NAME, X"
    - "Related articles\nX\nPLACE\nY"
    - The index lists X on page 12 and Y on page 40.
    - The lecture covered X, NAME and Y.
    - X and Y were both in the news this week.
    - An essay on X appeared next to one on Y.
    - We discussed X in the morning. After lunch the topic was Y.
    - X is often compared with Y.
    - Unlike Y, X is rarely mentioned.
    - People who searched for X also searched for Y.
  person and place:
    - X visited Y.
    - X spent a week in Y on holiday.
    - X gave a lecture in Y about the birth of the railways.
    - A statue of X was unveiled in Y.
    - X wrote a poem about Y.
    - In Y, a crowd gathered to hear X.
    - X, born in PLACE, later toured Y.
    - X left Y by train and died in PLACE.
    - News of the death of X reached Y a month later.
    - Y held an exhibition to mark the birth of X.
    - X had always wanted to see Y.
    - Letters from X are kept in a library in Y.
    - X was married in Y.
  family:
    - X met Y at a conference.
    - X wrote a letter to Y.
    - X was a guest at the wedding of Y.
    - X married NAME, a neighbour of Y.
    - X interviewed the father of Y.
    - Y painted a portrait of X and her son.
    - X thanked Y in the preface.
    - X and Y sat on the same panel.
  date:
    - X was photographed in Y.
    - A book about X appeared in Y.
    - By Y, X was widely known.
    - In Y, X moved to PLACE.
    - X won a prize in Y.
  person and organisation:
    - X gave a talk at Y.
    - X criticised Y in an interview.
    - X applied to Y but was turned down.
    - X scored twice against Y.
    - Y issued a statement about X.
    - X wrote a history of Y.
    - X walked past Y every morning.
  leader:
    - Y visited X.
    - Y wrote a report on X.
    - Y was a customer of X.
    - X, founded by NAME, was praised by Y.
    - Y spoke at an event held by X.
    - X competes with Y.
  geography:
    - The flight from X to Y takes three hours.
    - X is far from Y.
    - X is colder than Y.
    - The tour stops in X, PLACE and Y.
    - X sent a delegation to Y.
    - Prices rose in X and fell in Y.
    - Visitors from Y often come to X.
    - X beat Y in the final.
  work and maker:
    - Y reviewed X.
    - Y called X a masterpiece.
    - X is a favourite of Y.
    - X, by NAME, is dedicated to Y.
    - Y attended the premiere of X.
    - Y bought a copy of X.
    - X inspired Y to write a book.
    - Y gave a lecture on X.
  trait:
    - X once interviewed a Y.
    - X was married to a Y.
    - X knew little about Y.
    - A Y complained about X.
