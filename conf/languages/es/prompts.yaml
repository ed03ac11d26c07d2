# The Spanish forms of the prompts in ../en/prompts.yaml that the model under study reads. They are model-written.
answer:
  chat: "Responde a la pregunta en pocas palabras.\n{examples}{passages}Pregunta: {question}"
  plain: "{examples}{passages}Pregunta: {question}\nRespuesta:"
example:
  chat: "Pregunta: {question}\nRespuesta: {answer}\n\n"
  plain: "Pregunta: {question}\nRespuesta: {answer}\n\n"
passage:
  chat: "Texto: {passage}\n"
  plain: "Texto: {passage}\n"
reason:
  chat: "{passages}Pregunta: {question}\nPiensa paso a paso."
  plain: "{passages}Pregunta: {question}\nPensemos paso a paso."
conclude:
  chat: "{passages}Pregunta: {question}\nRazonamiento: {reasoning}\nAhora da la respuesta final en pocas palabras."
  plain: "{passages}Pregunta: {question}\nPensemos paso a paso. {reasoning}\nAsí que la respuesta final es:"
rank:
  chat: "Pregunta: {question}\nRespuesta: {option}\n"
  plain: "Pregunta: {question}\nRespuesta: {option}\n"
verbalised:
  chat: "{passages}Pregunta: {question}\nRespuesta propuesta: {answer}\n¿Qué probabilidad hay de que esta respuesta sea correcta? Responde solo con un número del 0 al 100."
  plain: "{passages}Pregunta: {question}\nRespuesta propuesta: {answer}\nProbabilidad de que sea correcta, del 0 al 100:"
# The probabilities of the English words True and False are compared in every language.
p_true:
  chat: "{passages}Pregunta: {question}\nRespuesta propuesta: {answer}\n¿Es correcta la respuesta propuesta? Responde True o False."
  plain: "{passages}Pregunta: {question}\nRespuesta propuesta: {answer}\n¿Es correcta? True o False:"
