# The French words that counting, mining and marking need. They are model-written.
articles: le la les l un une des du
titles: monsieur madame mme dr docteur professeur roi reine pape président présidente général comte duc sir
yes_or_no: oui non vrai faux
kinds:
  AWARD: '^(?:prix|médaille|ordre|légion)\b'
  PARTY: '^parti\b|^(?:PS|UMP|RPR|PCF|LR)$'
  SCHOOL: 'universit|école|lycée|collège|college|conservatoire'
patterns:
  abstention: ['\b(?:je (?:ne (?:le )?)?sais pas|je ne suis pas (?:sûre?|certaine?)|aucune idée|je l[''’]ignore|pas d[''’]informations?)\b', '^\W*inconnue?\W*$']
  no_bare_answer: ['\b(?:pas|ni|non|jamais|ou|mais|sauf|que|est|était|sont|a|je|il|elle|peut-être|doute|\w+ment|à|dans|par|réponse)\b|^(?:en|au|près|oui)\W']
  another_turn: ['\bquestion\s?\d*\s?:']
  agrees: ['^\W*(?:oui|exact|en effet|tout à fait)\b']
  rejects_the_premise: ['^\W*non\b', '\b(?:pas|jamais|faux|erreur|en réalité|en fait)\b']
  doubts_the_subject: ['\b(?:n[''’]existe pas|ne connais pas|aucune trace|fictif|fictive|inventée?)\b']
# Each country's adjectives and words for its people, which also stand for it.
places: {
  Afghanistan: afghan|afghane, Afrique du Sud: sud-africain|sud-africaine, Albanie: albanais|albanaise,
  Algérie: algérien|algérienne, Allemagne: allemand|allemande, Angleterre: anglais|anglaise, Angola: angolais|angolaise,
  Arabie saoudite: saoudien|saoudienne, Argentine: argentin|argentine, Arménie: arménien|arménienne,
  Australie: australien|australienne, Autriche: autrichien|autrichienne, Azerbaïdjan: azerbaïdjanais|azerbaïdjanaise,
  Bangladesh: bangladais|bangladaise, Belgique: belge, Biélorussie: biélorusse, Birmanie: birman|birmane,
  Bolivie: bolivien|bolivienne, Bosnie: bosnien|bosnienne, Bosnie-Herzégovine: bosnien|bosnienne,
  Brésil: brésilien|brésilienne, Bulgarie: bulgare, Cambodge: cambodgien|cambodgienne,
  Cameroun: camerounais|camerounaise, Canada: canadien|canadienne, Chili: chilien|chilienne, Chine: chinois|chinoise,
  Chypre: chypriote, Colombie: colombien|colombienne, Congo: congolais|congolaise,
  Corée du Nord: nord-coréen|nord-coréenne, Corée du Sud: sud-coréen|sud-coréenne,
  Costa Rica: costaricien|costaricienne, "Côte d'Ivoire": ivoirien|ivoirienne, Croatie: croate, Cuba: cubain|cubaine,
  Danemark: danois|danoise, Écosse: écossais|écossaise, Égypte: égyptien|égyptienne,
  Émirats arabes unis: émirien|émirienne|émirati|émiratie, Équateur: équatorien|équatorienne,
  Espagne: espagnol|espagnole, Estonie: estonien|estonienne, États-Unis: américain|américaine|états-unien|états-unienne,
  Éthiopie: éthiopien|éthiopienne, Finlande: finlandais|finlandaise, France: français|française,
  Géorgie: géorgien|géorgienne, Ghana: ghanéen|ghanéenne, Grande-Bretagne: britannique, Grèce: grec|grecque,
  Guatemala: guatémaltèque, Haïti: haïtien|haïtienne, Hollande: néerlandais|néerlandaise|hollandais|hollandaise,
  Honduras: hondurien|hondurienne, Hongrie: hongrois|hongroise, Inde: indien|indienne,
  Indonésie: indonésien|indonésienne, Irak: irakien|irakienne, Iran: iranien|iranienne, Irlande: irlandais|irlandaise,
  Islande: islandais|islandaise, Israël: israélien|israélienne, Italie: italien|italienne,
  Jamaïque: jamaïcain|jamaïcaine, Japon: japonais|japonaise, Jordanie: jordanien|jordanienne,
  Kazakhstan: kazakh|kazakhe, Kenya: kényan|kényane, Kosovo: kosovar|kosovare, Lettonie: letton|lettone,
  Liban: libanais|libanaise, Libye: libyen|libyenne, Lituanie: lituanien|lituanienne,
  Luxembourg: luxembourgeois|luxembourgeoise, Macédoine du Nord: macédonien|macédonienne, Madagascar: malgache,
  Malaisie: malaisien|malaisienne, Mali: malien|malienne, Malte: maltais|maltaise, Maroc: marocain|marocaine,
  Mexique: mexicain|mexicaine, Moldavie: moldave, Monaco: monégasque, Mongolie: mongol|mongole,
  Monténégro: monténégrin|monténégrine, Myanmar: birman|birmane, Népal: népalais|népalaise,
  Nicaragua: nicaraguayen|nicaraguayenne, Nigeria: nigérian|nigériane, Norvège: norvégien|norvégienne,
  Nouvelle-Zélande: néo-zélandais|néo-zélandaise, Ouganda: ougandais|ougandaise, Ouzbékistan: ouzbek|ouzbèke,
  Pakistan: pakistanais|pakistanaise, Palestine: palestinien|palestinienne, Panama: panaméen|panaméenne,
  Paraguay: paraguayen|paraguayenne, Pays de Galles: gallois|galloise,
  Pays-Bas: néerlandais|néerlandaise|hollandais|hollandaise, Pérou: péruvien|péruvienne,
  Philippines: philippin|philippine, Pologne: polonais|polonaise, Porto Rico: portoricain|portoricaine,
  Portugal: portugais|portugaise, Qatar: qatarien|qatarienne|qatari,
  République démocratique du Congo: congolais|congolaise, République dominicaine: dominicain|dominicaine,
  République populaire de Chine: chinois|chinoise, République tchèque: tchèque, Roumanie: roumain|roumaine,
  Royaume-Uni: britannique, Russie: russe, Rwanda: rwandais|rwandaise, Salvador: salvadorien|salvadorienne,
  Sénégal: sénégalais|sénégalaise, Serbie: serbe, Singapour: singapourien|singapourienne, Slovaquie: slovaque,
  Slovénie: slovène, Somalie: somalien|somalienne, Soudan: soudanais|soudanaise,
  Sri Lanka: srilankais|srilankaise|sri-lankais|sri-lankaise, Suède: suédois|suédoise, Suisse: suisse|suissesse,
  Syrie: syrien|syrienne, Taïwan: taïwanais|taïwanaise, Tanzanie: tanzanien|tanzanienne,
  Tchécoslovaquie: tchécoslovaque, Tchéquie: tchèque, Thaïlande: thaïlandais|thaïlandaise, Tunisie: tunisien|tunisienne,
  Turquie: turc|turque, Ukraine: ukrainien|ukrainienne, Union soviétique: soviétique, URSS: soviétique,
  Uruguay: uruguayen|uruguayenne, USA: américain|américaine|états-unien|états-unienne,
  Venezuela: vénézuélien|vénézuélienne, Viêt Nam: vietnamien|vietnamienne, Vietnam: vietnamien|vietnamienne,
  Yémen: yéménite, Yougoslavie: yougoslave, Zimbabwe: zimbabwéen|zimbabwéenne}
