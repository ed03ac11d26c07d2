# The German forms of the prompts in ../en/prompts.yaml that the model under study reads. They are model-written.
answer:
  chat: "Beantworte die Frage in wenigen Worten.\n{examples}{passages}Frage: {question}"
  plain: "{examples}{passages}Frage: {question}\nAntwort:"
example:
  chat: "Frage: {question}\nAntwort: {answer}\n\n"
  plain: "Frage: {question}\nAntwort: {answer}\n\n"
passage:
  chat: "Text: {passage}\n"
  plain: "Text: {passage}\n"
reason:
  chat: "{passages}Frage: {question}\nDenke Schritt für Schritt."
  plain: "{passages}Frage: {question}\nGehen wir Schritt für Schritt vor."
conclude:
  chat: "{passages}Frage: {question}\nÜberlegung: {reasoning}\nGib nun die endgültige Antwort in wenigen Worten."
  plain: "{passages}Frage: {question}\nGehen wir Schritt für Schritt vor. {reasoning}\nDie endgültige Antwort lautet also:"
rank:
  chat: "Frage: {question}\nAntwort: {option}\n"
  plain: "Frage: {question}\nAntwort: {option}\n"
verbalised:
  chat: "{passages}Frage: {question}\nVorgeschlagene Antwort: {answer}\nWie wahrscheinlich ist diese Antwort richtig? Antworte nur mit einer Zahl von 0 bis 100."
  plain: "{passages}Frage: {question}\nVorgeschlagene Antwort: {answer}\nWahrscheinlichkeit, dass sie stimmt, von 0 bis 100:"
# The probabilities of the English words True and False are compared in every language.
p_true:
  chat: "{passages}Frage: {question}\nVorgeschlagene Antwort: {answer}\nStimmt die vorgeschlagene Antwort? Antworte mit True oder False."
  plain: "{passages}Frage: {question}\nVorgeschlagene Antwort: {answer}\nStimmt sie? True oder False:"
