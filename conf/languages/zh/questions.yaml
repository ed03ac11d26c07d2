# The Chinese frames of ../en/questions.yaml, and those for relations that have no entry. They are model-written.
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
# The statement for a relation that has only a name: the first frame whose expression finds the name. A name of
# unknown form is set out as a label, since a sentence around it might not be grammatical.
named:
  - ['[于於在了过自是为给]$', '{subject}{name}{object}。']
  - ['[者人家师员长手地都市国语名称花鸟歌币期间司校队党业型类色式口积量度]$', '{subject}的{name}是{object}。']
  - ['', '{subject}——{name}：{object}。']
# How the wordings of a relation that takes a date change for a year, a longer period and a day.
times:
  period: [['哪年哪月哪日', '什么时候']]
