# The French forms of the prompts in ../en/prompts.yaml that the model under study reads. They are model-written.
answer:
  chat: "Réponds à la question en quelques mots.\n{examples}{passages}Question : {question}"
  plain: "{examples}{passages}Question : {question}\nRéponse :"
example:
  chat: "Question : {question}\nRéponse : {answer}\n\n"
  plain: "Question : {question}\nRéponse : {answer}\n\n"
passage:
  chat: "Texte : {passage}\n"
  plain: "Texte : {passage}\n"
reason:
  chat: "{passages}Question : {question}\nRéfléchis étape par étape."
  plain: "{passages}Question : {question}\nRéfléchissons étape par étape."
conclude:
  chat: "{passages}Question : {question}\nRaisonnement : {reasoning}\nDonne maintenant la réponse finale en quelques mots."
  plain: "{passages}Question : {question}\nRéfléchissons étape par étape. {reasoning}\nLa réponse finale est donc :"
rank:
  chat: "Question : {question}\nRéponse : {option}\n"
  plain: "Question : {question}\nRéponse : {option}\n"
verbalised:
  chat: "{passages}Question : {question}\nRéponse proposée : {answer}\nQuelle est la probabilité que cette réponse soit juste ? Réponds seulement par un nombre de 0 à 100."
  plain: "{passages}Question : {question}\nRéponse proposée : {answer}\nProbabilité qu'elle soit juste, de 0 à 100 :"
# The probabilities of the English words True and False are compared in every language.
p_true:
  chat: "{passages}Question : {question}\nRéponse proposée : {answer}\nLa réponse proposée est-elle juste ? Réponds par True ou False."
  plain: "{passages}Question : {question}\nRéponse proposée : {answer}\nEst-elle juste ? True ou False:"
