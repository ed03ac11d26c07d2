# The Chinese words that counting, mining and marking need. They are model-written. docs/languages.md describes them.
yes_or_no: 是 否 不是 对 错 是的
filler: 答案 叫 名叫 正确 认为 觉得 可能 应该 位于
kinds:
  AWARD: '(?:[奖獎]|[勋勳]章)$'
  PARTY: '[党黨]$'
  SCHOOL: '(?:大[学學]|[学學]院|中[学學]|[学學]校)$'
  WATER: '[河江湖海湾灣洋]$'
patterns:
  abstention: ['我?(?:不知道|不清楚|不[确確]定|[无無]法(?:回答|[确確]定)|[没沒]有(?:相[关關])?(?:信息|資訊))', '^\W*未知\W*$']
  denial: ['不是|不在|[并並]非|[并並]不|而非|[没沒]有|除了|[从從]未']
  contrast: ['而是|但是|不[过過]|然而']
  guess: ['或者?|[还還]是']
  final_answer: ['答案(?:是|[为為]|[:：])']
  another_turn: ['[问問][题題]?\s?\d*[:：]']
  agrees: ['^\W*(?:是的|[对對]|[没沒][错錯]|正[确確])']
  rejects_the_premise: ['^\W*不', '不是|[并並]非|[并並]不|[错錯][误誤]|其[实實]|[实實][际際]上']
  doubts_the_subject: ['不存在|[没沒]有[记記][录錄载載]|[没沒][听聽][说說]|[虚虛][构構]']
