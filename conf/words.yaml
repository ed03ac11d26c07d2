# English word lists, in lower case and separated by spaces.

# Words that carry no meaning alone. They are never cues or aliases, and never start a person's name.
function: >-
  a about above according after again against all along also although always am among an and another any are
  around as at be because been before behind being below between both but by can could despite did do does down
  during each either even ever every few finally following for from had has have he her here hers him his how
  however i if in indeed instead into is it its just later like many me meanwhile more most much must my neither
  never no nor not now of off often on once one only onto or other our out over perhaps rather she should since
  so some soon still such than that the their them then there therefore these they this those though through
  thus to today too toward towards under unlike until up upon us very was we were what when where whereas whether
  which while who whom whose why with within without would yes yet you your

# Words that come before a person's name without being part of it.
titles: >-
  admiral archbishop bishop captain cardinal chancellor colonel composer dame director doctor dr duke earl emperor
  empress father general governor judge justice king lady lord madame mayor minister miss mr mrs ms pope president
  prince princess producer prof professor queen rev reverend secretary sen senator sir writer ceo chairman
  commander congressman countess duchess founder lieutenant premier prime rabbi representative sultan tsar

# A name made of one or two of these, or of function words, is flagged as too common to mean anything.
common: >-
  act action air alive alone angel animal answer area art baby back bad ball bank bed begin best better big bird
  black blood blue boat body book born box boy break bridge brother brothers business call car care case cat
  chance change child children choice church circle city class close club cold come company control country
  course crash cut dance dark day days dead death dog door dream dreams drive dust earth east easy edge end
  energy eye eyes face fact faith fall family fast father fear field film find fire first fish five fly food
  force forever four free friend friends fun future game garden get gift girl girls give glass go god gold gone
  good great green ground group hand happy hard head heart heat heaven hello help hero high history hit hold home
  hope hot hour hours house human ice idea inside island job journey key kids kind king kiss know lady land last
  law left less let letter level lies life light line link list little live long look lost love low magic make
  man may maybe men mind mine money moon morning mother move movie music name nature need network new news next
  night nine north nothing number office old open order page paper part party past peace people person picture
  place plan play please point power problem question rain read ready real red rest return right ring rise river
  road room run safe say school sea season second secret see series service seven shadow show side sign silence
  sister six sky sleep small snow something son song soul sound south space speed spring star stars start state
  stay step stone stop storm story street study summer sun system take talk team ten test thing things think
  three time times together tomorrow top touch town train tree true trust truth turn two use view voice wait
  walk wall want war watch water way week well west white wife wild will wind window winter woman women word
  words work world wrong year years yesterday young
