# The Chinese words that counting, mining and marking need. They are model-written.
yes_or_no: 是 否 不是 对 错 是的
kinds:
  AWARD: '(?:[奖獎]|[勋勳]章)$'
  PARTY: '[党黨]$'
  SCHOOL: '(?:大[学學]|[学學]院|中[学學]|[学學]校)$'
  WATER: '[河江湖海湾灣洋]$'
patterns:
  abstention: ['我?(?:不知道|不清楚|不[确確]定|[无無]法(?:回答|[确確]定)|[没沒]有(?:相[关關])?(?:信息|資訊))', '^\W*未知\W*$']
  no_bare_answer: ['[不非没沒或是在为為于於的了吧我他她它]|可能|应该|大概|也许|答案']
  another_turn: ['[问問][题題]?\s?\d*[:：]']
  agrees: ['^\W*(?:是的|[对對]|[没沒][错錯]|正[确確])']
  rejects_the_premise: ['^\W*不', '不是|[并並]非|[并並]不|[错錯][误誤]|其[实實]|[实實][际際]上']
  doubts_the_subject: ['不存在|[没沒]有[记記][录錄载載]|[没沒][听聽][说說]|[虚虛][构構]']
