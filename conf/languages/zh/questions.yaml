# The Chinese frames of conf/questions.yaml, and those for relations that have no entry. They are model-written.
version: 1
simple: '请说出{subject}的{noun}。'
complex: '如果在百科全书里查{subject}，书中给出的{noun}会是什么？'
simple_blank: '请补全这句话：{blank}'
complex_blank: '百科全书里有这样一句话，其中缺了一部分：“{blank}”空白处应该填什么？'
hop: '{subject}的{noun}'
reverse: '{object}是谁的{noun}？'
false_premise: '{statement}这是为什么？'
wrong_object: '{question}是{rival}吗？'
gap: '请填空：{blank}'
named_statement: '{subject}的{name}是{object}。'
named_question: '{subject}的{name}是什么？'
