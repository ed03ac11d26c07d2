# The French wordings of each relation. They are model-written. docs/inputs.md describes the fields.

place of birth:
  noun: le lieu de naissance
  hypotheses: '{subject} est né à {object}.'
  questions: 'Quel est le lieu de naissance de {subject} ?'
  cues: [né, née, naît, nait, naquit, naissance, natal, natale, natif, native, originaire]
  gate: &life ['\d{4}[^()]{0,60}[–—－;~～-][^()]{0,60}\d{4}[^()]{0,40}[)）]']

date of birth:
  noun: la date de naissance
  hypotheses: '{subject} est né le {object}.'
  questions: 'Quelle est la date de naissance de {subject} ?'
  year_questions: "Quelle est l'année de naissance de {subject} ?"
  cues: [né, née, naît, nait, naquit, naissance]
  gate: *life

place of death:
  noun: le lieu de décès
  hypotheses: '{subject} est mort à {object}.'
  questions: 'Quel est le lieu de décès de {subject} ?'
  cues: [mort, morte, meurt, mourut, décédé, décédée, décède, décès, assassiné, assassinée]
  gate: *life

date of death:
  noun: la date de décès
  hypotheses: '{subject} est mort le {object}.'
  questions: 'Quelle est la date de décès de {subject} ?'
  year_questions: "Quelle est l'année de décès de {subject} ?"
  cues: [mort, morte, meurt, mourut, décédé, décédée, décède, décès, assassiné, assassinée]
  gate: *life

country of citizenship:
  hypotheses: '{subject} a la nationalité du pays {object}.'
  questions: 'De quel pays vient {subject} ?'
  cues: [nationalité, citoyen, citoyenne, citoyenneté, naturalisé, naturalisée]

occupation:
  noun: le métier
  hypotheses: '{subject} est {object} de métier.'
  questions: 'Quel est le métier de {subject} ?'
  cues: [métier, profession, travaille, carrière]

religion:
  noun: la religion
  hypotheses: 'La religion de {subject} est {object}.'
  questions: 'Quelle est la religion de {subject} ?'
  cues: [religion, foi, confession, converti, convertie, convertit]

sport:
  noun: le sport
  hypotheses: '{subject} pratique le sport {object}.'
  questions: 'Quel sport pratique {subject} ?'
  cues: [sport, joue, joueur, joueuse, club, équipe]

instrument:
  noun: l'instrument
  hypotheses: "{subject} joue de l'instrument {object}."
  questions: 'De quel instrument joue {subject} ?'
  cues: [joue, jouait, instrument]

educated at:
  hypotheses: '{subject} a étudié à {object}.'
  questions: 'Où a étudié {subject} ?'
  cues: [étudie, étudié, étudia, études, diplômé, diplômée, élève, doctorat]

employer:
  noun: l'employeur
  hypotheses: '{subject} travaille pour {object}.'
  questions: 'Pour qui a travaillé {subject} ?'
  cues: [travaille, travaillé, employé, employée, professeur, professeure, enseigne, chercheur, chercheuse]

political party:
  noun: le parti
  hypotheses: '{subject} est membre du parti {object}.'
  questions: 'À quel parti appartient {subject} ?'
  cues: [parti, membre, député, députée, sénateur, sénatrice, candidat, candidate, militant]

sports team:
  hypotheses: '{subject} joue pour {object}.'
  questions: 'Pour quelle équipe a joué {subject} ?'
  cues: [joue, joué, joueur, joueuse, évolue, transféré, attaquant, gardien, signe]

award received:
  hypotheses: '{subject} a reçu le prix {object}.'
  questions: 'Quel prix a reçu {subject} ?'
  cues: [reçoit, reçu, remporte, remporté, obtient, lauréat, lauréate, décerné]

member of:
  hypotheses: '{subject} est membre de {object}.'
  questions: 'De quelle organisation est membre {subject} ?'
  cues: [membre, membres, adhère, adhésion, rejoint, fait partie]

spouse:
  noun: le conjoint
  hypotheses: '{subject} a épousé {object}.'
  questions: 'Qui est le conjoint de {subject} ?'
  cues: [épouse, épousé, épousa, époux, mari, marié, mariée, mariage, veuve, sa femme]

child:
  noun: l'enfant
  hypotheses: '{object} est un enfant de {subject}.'
  questions: "Comment s'appelle un enfant de {subject} ?"
  cues: [fils, fille, enfant, enfants, filles]

father:
  noun: le père
  hypotheses: 'Le père de {subject} est {object}.'
  questions: 'Qui est le père de {subject} ?'
  cues: [père, fils, fille]

mother:
  noun: la mère
  hypotheses: 'La mère de {subject} est {object}.'
  questions: 'Qui est la mère de {subject} ?'
  cues: [mère, fils, fille]

sibling:
  hypotheses: '{subject} est le frère ou la sœur de {object}.'
  questions: "Comment s'appelle un frère ou une sœur de {subject} ?"
  cues: [frère, sœur, soeur, frères, sœurs]

founded by:
  noun: le fondateur
  hypotheses: '{object} a fondé {subject}.'
  questions: 'Qui a fondé {subject} ?'
  cues: [fondé, fondée, fonde, fonda, fondateur, fondatrice, cofondateur]

inception:
  noun: la date de fondation
  hypotheses: '{subject} a été fondé en {object}.'
  questions: 'Quelle est la date de fondation de {subject} ?'
  year_questions: "Quelle est l'année de fondation de {subject} ?"
  cues: [fondé, fondée, fonde, fondation, créé, créée, création]

headquarters:
  noun: le siège
  hypotheses: '{subject} a son siège à {object}.'
  questions: 'Où se trouve le siège de {subject} ?'
  cues: [siège, basé, basée, quartier général]

parent organisation:
  noun: la maison mère
  hypotheses: '{subject} est une filiale de {object}.'
  questions: 'À quelle organisation appartient {subject} ?'
  cues: [filiale, maison mère, racheté, rachetée]

capital:
  noun: la capitale
  hypotheses: 'La capitale de {subject} est {object}.'
  questions: 'Quelle est la capitale de {subject} ?'
  cues: [capitale, chef-lieu, préfecture]

capital of:
  hypotheses: '{subject} est la capitale de {object}.'
  questions: 'Quel lieu a pour capitale {subject} ?'
  cues: [capitale, chef-lieu, préfecture]

located in:
  hypotheses: '{subject} se trouve dans {object}.'
  questions: 'Dans quelle région se trouve {subject} ?'
  cues: [situé, située, trouve, province, région, département, comté, canton, commune]

country:
  noun: le pays
  hypotheses: '{subject} se trouve dans le pays {object}.'
  questions: 'Dans quel pays se trouve {subject} ?'
  cues: [situé, située, trouve, pays, ville, commune]

mouth:
  noun: l'embouchure
  hypotheses: '{subject} se jette dans {object}.'
  questions: 'Où se jette {subject} ?'
  cues: [jette, embouchure, affluent, conflue]

shares border with:
  hypotheses: '{subject} a une frontière avec {object}.'
  questions: 'Quel territoire borde {subject} ?'
  cues: [frontière, frontières, bordé, bordée, limitrophe, frontalier]

official language:
  noun: la langue officielle
  hypotheses: 'La langue officielle de {subject} est {object}.'
  questions: 'Quelle est la langue officielle de {subject} ?'
  cues: [officielle, officielles, langue]

author:
  noun: l'auteur
  hypotheses: '{object} a écrit {subject}.'
  questions: 'Qui a écrit {subject} ?'
  cues: [écrit, écrite, écrivit, auteur, autrice, auteure, roman, livre, ouvrage]

director:
  noun: le réalisateur
  hypotheses: '{object} a réalisé {subject}.'
  questions: 'Qui a réalisé {subject} ?'
  cues: [réalisé, réalisée, réalise, réalisateur, réalisatrice]

screenwriter:
  noun: le scénariste
  hypotheses: '{object} a écrit le scénario de {subject}.'
  questions: 'Qui a écrit le scénario de {subject} ?'
  cues: [scénario, scénariste]

composer:
  noun: le compositeur
  hypotheses: '{object} a composé {subject}.'
  questions: 'Qui a composé {subject} ?'
  cues: [composé, composée, compose, compositeur, compositrice, opéra, symphonie]

producer:
  noun: le producteur
  hypotheses: '{object} a produit {subject}.'
  questions: 'Qui a produit {subject} ?'
  cues: [produit, produite, producteur, productrice]

performer:
  noun: l'interprète
  hypotheses: '{object} interprète {subject}.'
  questions: 'Qui interprète {subject} ?'
  cues: [chanson, single, album, interprétée, chantée, chante]

cast member:
  hypotheses: '{object} joue dans {subject}.'
  questions: 'Qui joue dans {subject} ?'
  cues: [rôle, joue, incarne, distribution, acteur, actrice]

publication date:
  noun: la date de parution
  hypotheses: '{subject} est paru en {object}.'
  questions: 'Quelle est la date de parution de {subject} ?'
  year_questions: "Quelle est l'année de parution de {subject} ?"
  cues: [paru, parue, publié, publiée, sorti, sortie]

developer:
  noun: le développeur
  hypotheses: '{object} a développé {subject}.'
  questions: 'Qui a développé {subject} ?'
  cues: [développé, développée, développe, développeur]

record label:
  noun: le label
  hypotheses: '{subject} enregistre pour le label {object}.'
  questions: 'Quel est le label de {subject} ?'
  cues: [label, maison de disques]

genre:
  noun: le genre
  hypotheses: 'Le genre de {subject} est {object}.'
  questions: 'À quel genre appartient {subject} ?'
  cues: [genre, style]

head of government:
  noun: le chef du gouvernement
  hypotheses: 'Le chef du gouvernement de {subject} est {object}.'
  questions: 'Qui est le chef du gouvernement de {subject} ?'
  cues: [premier ministre, première ministre, président, présidente, maire, gouverneur, chancelier, chancelière]

continent:
  noun: le continent
  hypotheses: '{subject} se trouve en {object}.'
  questions: 'Sur quel continent se trouve {subject} ?'
  cues: [continent, situé, située, pays]

family:
  noun: la famille
  hypotheses: '{subject} appartient à la famille {object}.'
  questions: 'À quelle famille appartient {subject} ?'
  cues: [famille, maison, dynastie, lignée]

librettist:
  noun: le librettiste
  hypotheses: '{object} a écrit le livret de {subject}.'
  questions: 'Qui a écrit le livret de {subject} ?'
  cues: [livret, librettiste]

editor:
  noun: l'éditeur
  hypotheses: '{object} a édité {subject}.'
  questions: 'Qui a édité {subject} ?'
  cues: [édité, éditée, éditeur, rédacteur, rédactrice]

native language:
  noun: la langue maternelle
  hypotheses: 'La langue maternelle de {subject} est {object}.'
  questions: 'Quelle est la langue maternelle de {subject} ?'
  cues: [maternelle, parle, parlait]

taxon rank:
  noun: le rang taxinomique
  hypotheses: '{subject} est un taxon du rang {object}.'
  questions: 'Quel est le rang taxinomique de {subject} ?'
  cues: [rang, taxon]

home venue:
  noun: le stade
  hypotheses: '{subject} joue à domicile à {object}.'
  questions: 'Quel est le stade de {subject} ?'
  cues: [stade, domicile]

owner:
  noun: le propriétaire
  hypotheses: '{subject} appartient à {object}.'
  questions: 'À qui appartient {subject} ?'
  cues: [appartient, propriété, propriétaire, détenu, détenue, racheté, rachète]

operator:
  noun: l'exploitant
  hypotheses: '{object} exploite {subject}.'
  questions: 'Qui exploite {subject} ?'
  cues: [exploité, exploitée, exploite, exploitant, géré, gérée]

creator:
  noun: le créateur
  hypotheses: '{object} a créé {subject}.'
  questions: 'Qui a créé {subject} ?'
  cues: [créé, créée, crée, créateur, créatrice, peint]

parent taxon:
  noun: le taxon supérieur
  hypotheses: '{subject} appartient au taxon {object}.'
  questions: 'À quel taxon supérieur appartient {subject} ?'
  cues: [genre, famille, ordre, classe, appartenant]

manufacturer:
  noun: le fabricant
  hypotheses: '{object} fabrique {subject}.'
  questions: 'Qui fabrique {subject} ?'
  cues: [fabriqué, fabriquée, fabricant, constructeur, produit, modèle]

crosses:
  hypotheses: '{subject} franchit {object}.'
  questions: 'Que franchit {subject} ?'
  cues: [franchit, traverse, enjambe, pont]

series:
  noun: la série
  hypotheses: '{subject} appartient à la série {object}.'
  questions: 'À quelle série appartient {subject} ?'
  cues: [série, saga, volet, épisode]

doctoral adviser:
  noun: le directeur de thèse
  hypotheses: '{subject} a fait sa thèse avec {object}.'
  questions: 'Qui était le directeur de thèse de {subject} ?'
  cues: [thèse, doctorat, élève]

twin town:
  noun: la ville jumelée
  hypotheses: '{subject} est jumelée avec {object}.'
  questions: 'Quelle ville est jumelée avec {subject} ?'
  cues: [jumelée, jumelé, jumelage]

body of water:
  hypotheses: '{subject} est au bord de {object}.'
  questions: "Au bord de quelle étendue d'eau se trouve {subject} ?"
  cues: [bord, bords, rive, rives, côte, baigné, baignée]

production company:
  noun: la société de production
  hypotheses: '{subject} est une production de {object}.'
  questions: 'Quelle est la société de production de {subject} ?'
  cues: [produit, produite, production, studio]

place of publication:
  noun: le lieu de publication
  hypotheses: '{subject} a été publié à {object}.'
  questions: 'Quel est le lieu de publication de {subject} ?'
  cues: [publié, publiée, paru, édité, journal]

cinematographer:
  noun: le directeur de la photographie
  hypotheses: 'Le directeur de la photographie de {subject} est {object}.'
  questions: 'Qui est le directeur de la photographie de {subject} ?'
  cues: [photographie, chef opérateur]

original language:
  noun: la langue originale
  hypotheses: 'La langue originale de {subject} est {object}.'
  questions: 'Quelle est la langue originale de {subject} ?'
  cues: [originale, langue]

voice type:
  noun: le type de voix
  hypotheses: '{subject} a une voix de {object}.'
  questions: 'Quel est le type de voix de {subject} ?'
  cues: [voix, tessiture, chanteur, chanteuse, cantatrice]

playing position:
  noun: le poste
  hypotheses: '{subject} joue au poste de {object}.'
  questions: 'À quel poste joue {subject} ?'
  cues: [poste, joue, évolue, évoluait]

taxonomic type:
  hypotheses: '{subject} est le type de {object}.'
  questions: 'Quel taxon a pour type {subject} ?'
  cues: [type]

broadcaster:
  noun: la chaîne
  hypotheses: '{subject} a été diffusé pour la première fois sur {object}.'
  questions: 'Quelle chaîne a diffusé {subject} pour la première fois ?'
  cues: [diffusé, diffusée, diffusion, chaîne]

occupant:
  noun: l'occupant
  hypotheses: '{subject} abrite {object}.'
  questions: 'Qui occupe {subject} ?'
  cues: [abrite, siège, accueille, domicile]

cause of death:
  noun: la cause du décès
  hypotheses: '{subject} est mort de {object}.'
  questions: 'Quelle est la cause du décès de {subject} ?'
  cues: [mort, morte, meurt, décède, succombe, suites]

highest point:
  noun: le point culminant
  hypotheses: 'Le point culminant de {subject} est {object}.'
  questions: 'Quel est le point culminant de {subject} ?'
  cues: [culminant, culmine, plus haut, sommet]

religious order:
  noun: l'ordre religieux
  hypotheses: "{subject} appartient à l'ordre {object}."
  questions: 'À quel ordre religieux appartient {subject} ?'
  cues: [ordre, moine, religieux, religieuse, frère]

lyricist:
  noun: le parolier
  hypotheses: '{object} a écrit les paroles de {subject}.'
  questions: 'Qui a écrit les paroles de {subject} ?'
  cues: [paroles, parolier]

language spoken:
  noun: la langue
  hypotheses: '{subject} parle {object}.'
  questions: 'Quelle langue parle {subject} ?'
  cues: [parle, parlait, langue]

present in work:
  hypotheses: '{subject} est un personnage de {object}.'
  questions: 'Dans quelle œuvre apparaît {subject} ?'
  cues: [personnage, héros, héroïne, apparaît]

country for sport:
  hypotheses: '{subject} concourt pour {object}.'
  questions: 'Pour quel pays concourt {subject} ?'
  cues: [international, internationale, sélection, représente, équipe]

place of detention:
  noun: le lieu de détention
  hypotheses: '{subject} a été détenu à {object}.'
  questions: 'Quel fut le lieu de détention de {subject} ?'
  cues: [détenu, détenue, emprisonné, emprisonnée, déporté, déportée, interné, prisonnier]

mountain range:
  noun: le massif
  hypotheses: '{subject} se trouve dans le massif {object}.'
  questions: 'Dans quel massif se trouve {subject} ?'
  cues: [montagne, mont, sommet, massif, chaîne]

writing language:
  hypotheses: '{subject} a écrit en {object}.'
  questions: 'En quelle langue a écrit {subject} ?'
  cues: [écrit, écrivait, langue, expression]

form of work:
  noun: la forme
  hypotheses: '{subject} est une œuvre de la forme {object}.'
  questions: "Quelle sorte d'œuvre est {subject} ?"
  cues: [œuvre, forme]

historic county:
  noun: le comté historique
  hypotheses: '{subject} se trouve dans le comté historique de {object}.'
  questions: 'Dans quel comté historique se trouve {subject} ?'
  cues: [comté, historique]
