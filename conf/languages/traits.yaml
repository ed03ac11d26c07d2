# What counting needs to know about a language, beyond what Unicode and the libraries say. A language that is not
# listed has none of these traits. docs/languages.md explains each. The lists are model-written.

ar:
  inflects: words
  prefixes: و ف ب ل ك وب ول
  article: ال
  letters: {أ: ا, إ: ا, آ: ا, ى: ي}
  optional_marks: '\u0640\u064b-\u0652\u0670'
az: {inflects: names, has_dotless_i: true}
be: {inflects: names, finals: а я ь й, endings: а я у ю е і ы ам ем ай яй, optional_marks: '\u0301'}
bg: {inflects: words, optional_marks: '\u0300\u0301'}
bs: &serbo_croatian {inflects: names, finals: a o e, endings: a e i u o om em, frequencies: sh}
cs: {inflects: names, finals: a o e ý á í, endings: a e ě i u y o ou em ovi ého ému ém ým é í ích}
da: {endings: s}
de: {endings: s, capitalises_nouns: true}
el: {inflects: names, finals: ος ός ης ής ας άς α ά η ή ο ό, endings: ου ού ο ό η ή α ά ας άς ης ής, has_bare_capitals: true}
es: {dates: ["d 'de' MMMM 'del' y", "d 'de' MMMM, y"], first_day: 1º}
et: {inflects: names, endings: i a u e s st sse l lt le ga is ist isse il ilt ile iga}
eu: {inflects: names, endings: k ek ren en ko go n an ra tik ri rekin}
fa: {inflects: words, letters: {ي: ی, ك: ک}, optional_marks: '\u0640\u064b-\u0654'}
fi:
  inflects: names
  endings: >-
    n in a ä ia iä ssa ssä issa issä sta stä ista istä lla llä illa illä lta ltä ilta iltä lle ille na nä ksi an än on
    en un iin
fr: {has_bare_capitals: true, first_day: 1er}
he: {inflects: words, prefixes: ו ב ל מ ש כ ה וב ול ומ שב של, optional_marks: '\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7'}
hr: *serbo_croatian
hu:
  inflects: names
  endings: ban ben ba be ból ből on en ön n ra re ról ről nál nél hoz hez höz tól től nak nek val vel t ot et öt at ig
  has_surname_last: false
id: {inflects: words}
is: {inflects: names, endings: s i ar u, has_surname_last: false}
ja: {length: 0.45, pieces: 1.9}
km: {pieces: 3}
ko:
  inflects: words
  length: 0.5
  has_surname_last: false
  endings: >-
    은 는 이 가 을 를 의 에 와 과 도 만 로 으로 에서 에게 께서 한테 부터 까지 보다 처럼 마다 조차 마저 나 이나 랑 이랑 라는 이라는 라고
    이라고 란 이란 인 다 이다 입니다 였다 이었다 이며 며 이고 고 이자 에는 에도 에서는 에서도 에서의 에게는 에게서 로는 으로는 로도 으로도
    로서 으로서 로써 으로써 로부터 으로부터 로의 으로의 와는 과는 와의 과의 만의 만이 까지는 부터는
lb: {endings: s, capitalises_nouns: true}
lo: {pieces: 3}
lt: {inflects: names, finals: as is us ys a ė, endings: o io aus iaus os ės ui iui ai ei ą į ų ę e yje uje oje ėje u iu}
lv: {inflects: names, finals: s is a e, endings: a as es am im ai ei u i ā ē ī}
ms: {inflects: words}
my: {pieces: 2.5}
nb: {endings: s}
nl: {endings: s}
nn: {endings: s, frequencies: nb}
"no": {endings: s, frequencies: nb}
pl: {inflects: names, finals: a o y, endings: a u e ie i y ę ą em iem owi ego emu m ym im ej ach}
ro: {inflects: names, finals: a, endings: ei ului ul, letters: {ş: ș, ţ: ț, Ş: Ș, Ţ: Ț}}
ru:
  inflects: names
  finals: а я ь й о ий ый ой ая
  endings: а я у ю е и ы ом ем ой ей ью ым им ого ому ую ах
  letters: {ё: е, Ё: Е}
  optional_marks: '\u0301'
sk: {inflects: names, finals: a o ý á, endings: a e i u y ou om ovi ého ému ým ej ú}
sl: {inflects: names, finals: a o e, endings: a e i u o om em}
sr: *serbo_croatian
sv: {endings: s}
th: {pieces: 3, years_ahead: 543, dates: ["d MMMM 'พ.ศ.' y"]}
tl: {frequencies: fil}
tr: {inflects: words, has_dotless_i: true}
uk:
  inflects: names
  finals: а я ь й о ий
  endings: а я у ю е і ї и ом ем ою ею єю им ові еві ого ому ій
  optional_marks: '\u0301'
vi: {pieces: 1.3, has_surname_last: false}
zh: {length: 0.3, pieces: 1.55}

# These inflect names too, and no endings are listed for them.
am: &inflecting {inflects: names}
as: *inflecting
ba: *inflecting
bn: *inflecting
ce: *inflecting
cv: *inflecting
cy: *inflecting
fo: *inflecting
ga: *inflecting
gd: *inflecting
gu: *inflecting
hy: *inflecting
ka: *inflecting
kk: *inflecting
kl: *inflecting
kn: *inflecting
ku: *inflecting
ky: *inflecting
la: *inflecting
ml: *inflecting
mn: *inflecting
mr: *inflecting
ne: *inflecting
or: *inflecting
os: *inflecting
qu: *inflecting
sa: *inflecting
se: *inflecting
si: *inflecting
sq: *inflecting
ta: *inflecting
te: *inflecting
tk: *inflecting
tt: *inflecting
ug: *inflecting
uz: *inflecting
xh: *inflecting
zu: *inflecting
