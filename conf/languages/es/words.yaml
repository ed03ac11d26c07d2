# The Spanish words that counting, mining and marking need. They are model-written.
articles: el la los las un una unos unas
titles: señor señora don doña sr sra dr doctor profesor rey reina papa presidente presidenta general conde duque sir
yes_or_no: sí no verdadero falso
kinds:
  AWARD: '^(?:premio|medalla|orden)\b'
  PARTY: '^partido\b|^(?:PSOE|PP|PRI|PAN|PRD)$'
  SCHOOL: 'universi|colegio|escuela|college|conservatorio'
patterns:
  abstention: ['\b(?:no (?:lo )?s[eé](?=\W*$|[.,;]| (?:cuál|quién|dónde|cuándo|qué|la respuesta))|no estoy segur[oa]|ni idea|no tengo (?:ni )?(?:idea|información)|desconozco)\b', '^\W*desconocid[oa]\W*$']
  no_bare_answer: ['\b(?:no|ni|nunca|o|u|sino|pero|salvo|excepto|que|es|era|fue|son|está|se|creo|quizás?|tal vez|\w+mente|\w\wó|\w+ió|en|por|respuesta)\b|^(?:de|sí)\W']
  another_turn: ['\bpregunta\s?\d*\s?:']
  agrees: ['^\W*(?:sí|correcto|exacto|así es)\b']
  rejects_the_premise: ['\b(?:no|nunca|falso|incorrecto|en realidad)\b']
  doubts_the_subject: ['\b(?:no existe|no conozco|no hay (?:registro|constancia)|fictici[oa]|inventad[oa])\b']
# Each country's adjectives and words for its people, which also stand for it.
places: {
  Afganistán: afgano|afgana, Albania: albanés|albanesa, Alemania: alemán|alemana, Angola: angoleño|angoleña,
  Arabia Saudí: saudí|saudita, Arabia Saudita: saudí|saudita, Argelia: argelino|argelina,
  Argentina: argentino|argentina, Armenia: armenio|armenia, Australia: australiano|australiana,
  Austria: austriaco|austriaca|austríaco|austríaca, Azerbaiyán: azerbaiyano|azerbaiyana|azerí, Bangladés: bangladesí,
  Bangladesh: bangladesí, Bélgica: belga, Bielorrusia: bielorruso|bielorrusa, Birmania: birmano|birmana,
  Bolivia: boliviano|boliviana, Bosnia: bosnio|bosnia, Bosnia y Herzegovina: bosnio|bosnia, Brasil: brasileño|brasileña,
  Bulgaria: búlgaro|búlgara, Camboya: camboyano|camboyana, Camerún: camerunés|camerunesa, Canadá: canadiense,
  Catar: catarí|qatarí, Checoslovaquia: checoslovaco|checoslovaca, Chequia: checo|checa, Chile: chileno|chilena,
  China: chino|china, Chipre: chipriota, Colombia: colombiano|colombiana, Congo: congoleño|congoleña,
  Corea del Norte: norcoreano|norcoreana, Corea del Sur: surcoreano|surcoreana, Costa de Marfil: marfileño|marfileña,
  Costa Rica: costarricense, Croacia: croata, Cuba: cubano|cubana, Dinamarca: danés|danesa,
  Ecuador: ecuatoriano|ecuatoriana, EE. UU.: estadounidense|norteamericano|norteamericana, Egipto: egipcio|egipcia,
  El Salvador: salvadoreño|salvadoreña, Emiratos Árabes Unidos: emiratí, Escocia: escocés|escocesa,
  Eslovaquia: eslovaco|eslovaca, Eslovenia: esloveno|eslovena, España: español|española,
  Estados Unidos: estadounidense|norteamericano|norteamericana, Estonia: estonio|estonia, Etiopía: etíope,
  Filipinas: filipino|filipina, Finlandia: finlandés|finlandesa, Francia: francés|francesa, Gales: galés|galesa,
  Georgia: georgiano|georgiana, Ghana: ghanés|ghanesa, Gran Bretaña: británico|británica, Grecia: griego|griega,
  Guatemala: guatemalteco|guatemalteca, Haití: haitiano|haitiana, Holanda: neerlandés|neerlandesa|holandés|holandesa,
  Honduras: hondureño|hondureña, Hungría: húngaro|húngara, India: indio|india, Indonesia: indonesio|indonesia,
  Inglaterra: inglés|inglesa, Irak: iraquí, Irán: iraní, Iraq: iraquí, Irlanda: irlandés|irlandesa,
  Islandia: islandés|islandesa, Israel: israelí, Italia: italiano|italiana,
  Jamaica: jamaicano|jamaicana|jamaiquino|jamaiquina, Japón: japonés|japonesa, Jordania: jordano|jordana,
  Kazajistán: kazajo|kazaja, Kenia: keniano|keniana|keniata, Kosovo: kosovar, Letonia: letón|letona,
  Líbano: libanés|libanesa, Libia: libio|libia, Lituania: lituano|lituana, Luxemburgo: luxemburgués|luxemburguesa,
  Macedonia del Norte: macedonio|macedonia, Madagascar: malgache, Malasia: malasio|malasia, Malí: maliense,
  Mali: maliense, Malta: maltés|maltesa, Marruecos: marroquí, México: mexicano|mexicana, Moldavia: moldavo|moldava,
  Mónaco: monegasco|monegasca, Mongolia: mongol|mongola, Montenegro: montenegrino|montenegrina,
  Myanmar: birmano|birmana, Nepal: nepalí|nepalés|nepalesa, Nicaragua: nicaragüense, Nigeria: nigeriano|nigeriana,
  Noruega: noruego|noruega, Nueva Zelanda: neozelandés|neozelandesa,
  Países Bajos: neerlandés|neerlandesa|holandés|holandesa, Pakistán: pakistaní|paquistaní,
  Palestina: palestino|palestina, Panamá: panameño|panameña, Paraguay: paraguayo|paraguaya, Perú: peruano|peruana,
  Polonia: polaco|polaca, Portugal: portugués|portuguesa, Puerto Rico: puertorriqueño|puertorriqueña,
  Qatar: catarí|qatarí, Reino Unido: británico|británica, República Checa: checo|checa,
  República Democrática del Congo: congoleño|congoleña, República Dominicana: dominicano|dominicana,
  República Popular China: chino|china, Ruanda: ruandés|ruandesa, Rumania: rumano|rumana, Rumanía: rumano|rumana,
  Rusia: ruso|rusa, Senegal: senegalés|senegalesa, Serbia: serbio|serbia, Singapur: singapurense, Siria: sirio|siria,
  Somalia: somalí, Sri Lanka: esrilanqués|esrilanquesa|ceilandés|ceilandesa, Sudáfrica: sudafricano|sudafricana,
  Sudán: sudanés|sudanesa, Suecia: sueco|sueca, Suiza: suizo|suiza, Tailandia: tailandés|tailandesa,
  Taiwán: taiwanés|taiwanesa, Tanzania: tanzano|tanzana, Túnez: tunecino|tunecina, Turquía: turco|turca,
  Ucrania: ucraniano|ucraniana, Uganda: ugandés|ugandesa, Unión Soviética: soviético|soviética,
  URSS: soviético|soviética, Uruguay: uruguayo|uruguaya, Uzbekistán: uzbeko|uzbeka, Venezuela: venezolano|venezolana,
  Vietnam: vietnamita, Yemen: yemení, Yugoslavia: yugoslavo|yugoslava, Zimbabue: zimbabuense}
