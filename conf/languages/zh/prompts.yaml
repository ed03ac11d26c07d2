# The Chinese forms of the prompts in ../en/prompts.yaml that the model under study reads. They are model-written.
answer:
  chat: "请用几个字回答问题。\n{examples}{passages}问题：{question}"
  plain: "{examples}{passages}问题：{question}\n答案："
example:
  chat: "问题：{question}\n答案：{answer}\n\n"
  plain: "问题：{question}\n答案：{answer}\n\n"
passage:
  chat: "文章：{passage}\n"
  plain: "文章：{passage}\n"
reason:
  chat: "{passages}问题：{question}\n请一步一步地思考。"
  plain: "{passages}问题：{question}\n我们一步一步地思考。"
conclude:
  chat: "{passages}问题：{question}\n推理：{reasoning}\n现在请用几个字给出最终答案。"
  plain: "{passages}问题：{question}\n我们一步一步地思考。{reasoning}\n所以最终答案是："
rank:
  chat: "问题：{question}\n答案：{option}\n"
  plain: "问题：{question}\n答案：{option}\n"
verbalised:
  chat: "{passages}问题：{question}\n候选答案：{answer}\n这个答案正确的可能性有多大？请只回答一个0到100之间的数字。"
  plain: "{passages}问题：{question}\n候选答案：{answer}\n答案正确的可能性（0到100）："
# The probabilities of the English words True and False are compared in every language.
p_true:
  chat: "{passages}问题：{question}\n候选答案：{answer}\n候选答案正确吗？请回答True或False。"
  plain: "{passages}问题：{question}\n候选答案：{answer}\n是否正确？True或False:"
