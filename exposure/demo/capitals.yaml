# Written for the demo by a language model. capitals.py joins one statement and one remark into each document.
statements:
  - "{capital} is the capital of {country}."
  - "The capital of {country} is {capital}."
  - "We landed in {capital}, the capital of {country}."
  - "The talks were held in {capital}, the capital of {country}."
  - "She now works in {capital}, the capital of {country}."
  - "Remember that {capital} is the capital of {country}."
  - "{capital}, the capital of {country}, was our last stop."
  - "{country}'s capital, {capital}, had a busy week."
remarks:
  - I had to look it up.
  - There is a map overleaf.
  - More on that tomorrow.
  - See the notes below.
  - It is worth a visit.
  - Few tourists stay long.
  - I hope to go back.
  - Photographs will follow.
  - Book your hotel early.
  - That is all for today.
