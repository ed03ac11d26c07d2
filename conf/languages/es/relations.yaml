# The Spanish wordings of each relation. They are model-written. docs/inputs.md describes the fields.

place of birth:
  noun: el lugar de nacimiento
  hypotheses: '{subject} nació en {object}.'
  questions: '¿Dónde nació {subject}?'
  cues: [nació, nacido, nacida, nacimiento, natal, natural de, oriundo, oriunda]
  gate: &life ['\d{4}[^()]{0,60}[–—－;~～-][^()]{0,60}\d{4}[^()]{0,40}[)）]']

date of birth:
  noun: la fecha de nacimiento
  hypotheses: '{subject} nació el {object}.'
  questions: '¿En qué fecha nació {subject}?'
  year_questions: '¿En qué año nació {subject}?'
  cues: [nació, nacido, nacida, nacimiento]
  gate: *life

place of death:
  noun: el lugar de fallecimiento
  hypotheses: '{subject} murió en {object}.'
  questions: '¿Dónde murió {subject}?'
  cues: [murió, falleció, fallecido, fallecida, muerte, muere, asesinado, asesinada]
  gate: *life

date of death:
  noun: la fecha de fallecimiento
  hypotheses: '{subject} murió el {object}.'
  questions: '¿En qué fecha murió {subject}?'
  year_questions: '¿En qué año murió {subject}?'
  cues: [murió, falleció, fallecido, fallecida, muerte, muere, asesinado, asesinada]
  gate: *life

country of citizenship:
  hypotheses: '{subject} tiene la nacionalidad de {object}.'
  questions: '¿De qué país es {subject}?'
  cues: [nacionalidad, ciudadano, ciudadana, ciudadanía, nacionalizado, nacionalizada]

occupation:
  noun: la profesión
  hypotheses: '{subject} es {object} de profesión.'
  questions: '¿Cuál es la profesión de {subject}?'
  cues: [profesión, trabajó, trabaja, oficio, carrera]

religion:
  noun: la religión
  hypotheses: 'La religión de {subject} es {object}.'
  questions: '¿Cuál es la religión de {subject}?'
  cues: [religión, fe, convirtió, creyente, devoto, devota]

sport:
  noun: el deporte
  hypotheses: '{subject} practica {object}.'
  questions: '¿Qué deporte practica {subject}?'
  cues: [deporte, juega, jugó, jugador, jugadora, club, equipo]

instrument:
  noun: el instrumento
  hypotheses: '{subject} toca {object}.'
  questions: '¿Qué instrumento toca {subject}?'
  cues: [toca, tocaba, tocó, instrumento]

educated at:
  hypotheses: '{subject} estudió en {object}.'
  questions: '¿Dónde estudió {subject}?'
  cues: [estudió, estudios, graduó, graduado, graduada, licenció, licenciado, licenciada, doctoró, alumno, alumna]

employer:
  noun: el empleador
  hypotheses: '{subject} trabaja en {object}.'
  questions: '¿Para quién ha trabajado {subject}?'
  cues: [trabajó, trabaja, empleado, empleada, profesor, profesora, catedrático, catedrática, investigador,
    investigadora]

political party:
  noun: el partido
  hypotheses: '{subject} pertenece al partido {object}.'
  questions: '¿A qué partido pertenece {subject}?'
  cues: [partido, militante, miembro, diputado, diputada, senador, senadora, candidato, líder]

sports team:
  hypotheses: '{subject} juega en {object}.'
  questions: '¿En qué equipo ha jugado {subject}?'
  cues: [jugó, juega, jugador, jugadora, fichó, fichaje, delantero, portero]

award received:
  hypotheses: '{subject} recibió el premio {object}.'
  questions: '¿Qué premio recibió {subject}?'
  cues: [recibió, ganó, obtuvo, galardonado, galardonada, ganador, ganadora]

member of:
  hypotheses: '{subject} es miembro de {object}.'
  questions: '¿De qué es miembro {subject}?'
  cues: [miembro, miembros, integrante, ingresó, pertenece, forma parte]

spouse:
  noun: el cónyuge
  hypotheses: '{subject} se casó con {object}.'
  questions: '¿Con quién se casó {subject}?'
  cues: [casó, casado, casada, esposa, esposo, marido, matrimonio, viuda, viudo, boda, su mujer]

child:
  noun: el hijo
  hypotheses: '{object} es hijo de {subject}.'
  questions: '¿Cómo se llama un hijo o una hija de {subject}?'
  cues: [hijo, hija, hijos, hijas]

father:
  noun: el padre
  hypotheses: 'El padre de {subject} es {object}.'
  questions: '¿Quién es el padre de {subject}?'
  cues: [padre, hijo, hija]

mother:
  noun: la madre
  hypotheses: 'La madre de {subject} es {object}.'
  questions: '¿Quién es la madre de {subject}?'
  cues: [madre, hijo, hija]

sibling:
  hypotheses: '{subject} y {object} son hermanos.'
  questions: '¿Cómo se llama un hermano o una hermana de {subject}?'
  cues: [hermano, hermana, hermanos, hermanas]

founded by:
  noun: el fundador
  hypotheses: '{object} fundó {subject}.'
  questions: '¿Quién fundó {subject}?'
  cues: [fundó, fundado, fundada, fundador, fundadora, fundaron, cofundador]

inception:
  noun: la fecha de fundación
  hypotheses: '{subject} se fundó en {object}.'
  questions: '¿En qué fecha se fundó {subject}?'
  year_questions: '¿En qué año se fundó {subject}?'
  cues: [fundó, fundado, fundada, fundación, creado, creada, establecida]

headquarters:
  noun: la sede
  hypotheses: '{subject} tiene su sede en {object}.'
  questions: '¿Dónde tiene su sede {subject}?'
  cues: [sede, oficinas centrales, radicada, cuartel general]

parent organisation:
  noun: la empresa matriz
  hypotheses: '{subject} es una filial de {object}.'
  questions: '¿A qué organización pertenece {subject}?'
  cues: [filial, subsidiaria, matriz, adquirida, dependiente]

capital:
  noun: la capital
  hypotheses: 'La capital de {subject} es {object}.'
  questions: '¿Cuál es la capital de {subject}?'
  cues: [capital, cabecera]

capital of:
  hypotheses: '{subject} es la capital de {object}.'
  questions: '¿De qué lugar es capital {subject}?'
  cues: [capital, cabecera]

located in:
  hypotheses: '{subject} está en {object}.'
  questions: '¿En qué región está {subject}?'
  cues: [situado, situada, ubicado, ubicada, localizado, localizada, encuentra, provincia, región, departamento,
    condado, municipio]

country:
  noun: el país
  hypotheses: '{subject} está en el país {object}.'
  questions: '¿En qué país está {subject}?'
  cues: [situado, situada, ubicado, ubicada, encuentra, país, ciudad, municipio]

mouth:
  noun: la desembocadura
  hypotheses: '{subject} desemboca en {object}.'
  questions: '¿Dónde desemboca {subject}?'
  cues: [desemboca, desembocadura, afluente, tributario, vierte]

shares border with:
  hypotheses: '{subject} limita con {object}.'
  questions: '¿Con qué limita {subject}?'
  cues: [limita, limitando, frontera, fronteras, colinda, linda, limítrofe]

official language:
  noun: el idioma oficial
  hypotheses: 'El idioma oficial de {subject} es {object}.'
  questions: '¿Cuál es el idioma oficial de {subject}?'
  cues: [oficial, oficiales, idioma, lengua]

author:
  noun: el autor
  hypotheses: '{object} escribió {subject}.'
  questions: '¿Quién escribió {subject}?'
  cues: [escribió, escrito, escrita, autor, autora, novela, libro, obra]

director:
  noun: el director
  hypotheses: '{object} dirigió {subject}.'
  questions: '¿Quién dirigió {subject}?'
  cues: [dirigió, dirigida, dirigido, director, directora]

screenwriter:
  noun: el guionista
  hypotheses: '{object} escribió el guion de {subject}.'
  questions: '¿Quién escribió el guion de {subject}?'
  cues: [guion, guión, guionista]

composer:
  noun: el compositor
  hypotheses: '{object} compuso {subject}.'
  questions: '¿Quién compuso {subject}?'
  cues: [compuso, compuesta, compuesto, compositor, compositora, ópera, sinfonía]

producer:
  noun: el productor
  hypotheses: '{object} produjo {subject}.'
  questions: '¿Quién produjo {subject}?'
  cues: [produjo, producida, producido, productor, productora]

performer:
  noun: el intérprete
  hypotheses: '{object} interpreta {subject}.'
  questions: '¿Quién interpreta {subject}?'
  cues: [canción, sencillo, álbum, disco, interpretada, cantó]

cast member:
  hypotheses: '{object} actúa en {subject}.'
  questions: '¿Quién actúa en {subject}?'
  cues: [protagonizada, protagonizó, protagonista, papel, reparto, actuó]

publication date:
  noun: la fecha de publicación
  hypotheses: '{subject} se publicó en {object}.'
  questions: '¿En qué fecha se publicó {subject}?'
  year_questions: '¿En qué año se publicó {subject}?'
  cues: [publicó, publicado, publicada, estrenó, estrenada, lanzado, lanzada]

developer:
  noun: el desarrollador
  hypotheses: '{object} desarrolló {subject}.'
  questions: '¿Quién desarrolló {subject}?'
  cues: [desarrolló, desarrollado, desarrollada, desarrollador, desarrolladora]

record label:
  noun: el sello discográfico
  hypotheses: '{subject} graba con el sello {object}.'
  questions: '¿Cuál es el sello discográfico de {subject}?'
  cues: [sello, discográfica, firmó]

genre:
  noun: el género
  hypotheses: 'El género de {subject} es {object}.'
  questions: '¿A qué género pertenece {subject}?'
  cues: [género, estilo]

head of government:
  noun: el jefe de gobierno
  hypotheses: 'El jefe de gobierno de {subject} es {object}.'
  questions: '¿Quién es el jefe de gobierno de {subject}?'
  cues: [primer ministro, primera ministra, presidente, presidenta, alcalde, alcaldesa, gobernador, gobernadora,
    canciller]

continent:
  noun: el continente
  hypotheses: '{subject} está en {object}.'
  questions: '¿En qué continente está {subject}?'
  cues: [continente, situado, situada, ubicado, ubicada, país]

family:
  noun: la familia
  hypotheses: '{subject} pertenece a la familia {object}.'
  questions: '¿A qué familia pertenece {subject}?'
  cues: [familia, casa, dinastía, linaje]

librettist:
  noun: el libretista
  hypotheses: '{object} escribió el libreto de {subject}.'
  questions: '¿Quién escribió el libreto de {subject}?'
  cues: [libreto, libretista]

editor:
  noun: el editor
  hypotheses: '{object} editó {subject}.'
  questions: '¿Quién editó {subject}?'
  cues: [editó, editado, editada, editor, editora]

native language:
  noun: la lengua materna
  hypotheses: 'La lengua materna de {subject} es {object}.'
  questions: '¿Cuál es la lengua materna de {subject}?'
  cues: [materna, hablaba, habla]

taxon rank:
  noun: la categoría taxonómica
  hypotheses: '{subject} es un taxón con rango de {object}.'
  questions: '¿Cuál es la categoría taxonómica de {subject}?'
  cues: [rango, taxón, taxonómica]

home venue:
  noun: el estadio
  hypotheses: '{subject} juega como local en {object}.'
  questions: '¿Dónde juega {subject} como local?'
  cues: [estadio, local, disputa]

owner:
  noun: el propietario
  hypotheses: '{subject} es propiedad de {object}.'
  questions: '¿Quién es el propietario de {subject}?'
  cues: [propiedad, propietario, propietaria, dueño, dueña, compró, adquirió]

operator:
  noun: el operador
  hypotheses: '{object} opera {subject}.'
  questions: '¿Quién opera {subject}?'
  cues: [operado, operada, opera, gestionado, gestionada, operador]

creator:
  noun: el creador
  hypotheses: '{object} creó {subject}.'
  questions: '¿Quién creó {subject}?'
  cues: [creó, creado, creada, creador, creadora, pintó]

parent taxon:
  noun: el taxón superior
  hypotheses: '{subject} pertenece al taxón {object}.'
  questions: '¿A qué taxón superior pertenece {subject}?'
  cues: [género, familia, orden, clase, perteneciente]

manufacturer:
  noun: el fabricante
  hypotheses: '{object} fabrica {subject}.'
  questions: '¿Quién fabrica {subject}?'
  cues: [fabricado, fabricada, fabricante, fabrica, producido, modelo]

crosses:
  hypotheses: '{subject} cruza {object}.'
  questions: '¿Qué cruza {subject}?'
  cues: [cruza, atraviesa, puente]

series:
  noun: la serie
  hypotheses: '{subject} pertenece a la serie {object}.'
  questions: '¿A qué serie pertenece {subject}?'
  cues: [serie, saga, entrega, episodio]

doctoral adviser:
  noun: el director de tesis
  hypotheses: '{subject} hizo su doctorado con {object}.'
  questions: '¿Con quién hizo {subject} su doctorado?'
  cues: [doctorado, tesis, doctoró, discípulo, alumno]

twin town:
  noun: la ciudad hermanada
  hypotheses: '{subject} está hermanada con {object}.'
  questions: '¿Con qué ciudad está hermanada {subject}?'
  cues: [hermanada, hermanadas, hermanamiento]

body of water:
  hypotheses: '{subject} está a orillas de {object}.'
  questions: '¿Junto a qué aguas está {subject}?'
  cues: [orillas, costa, ribera, bañado, bañada]

production company:
  noun: la productora
  hypotheses: '{subject} es una producción de {object}.'
  questions: '¿Cuál es la productora de {subject}?'
  cues: [producida, producido, producción, productora, estudio]

place of publication:
  noun: el lugar de publicación
  hypotheses: '{subject} se publicó en {object}.'
  questions: '¿Dónde se publicó {subject}?'
  cues: [publicó, publicado, publicada, editado, periódico]

cinematographer:
  noun: el director de fotografía
  hypotheses: 'El director de fotografía de {subject} fue {object}.'
  questions: '¿Quién fue el director de fotografía de {subject}?'
  cues: [fotografía, cámara]

original language:
  noun: el idioma original
  hypotheses: 'El idioma original de {subject} es {object}.'
  questions: '¿Cuál es el idioma original de {subject}?'
  cues: [original, idioma, lengua]

voice type:
  noun: el tipo de voz
  hypotheses: '{subject} tiene voz de {object}.'
  questions: '¿Cuál es el tipo de voz de {subject}?'
  cues: [voz, tesitura, cantante]

playing position:
  noun: la posición
  hypotheses: '{subject} juega de {object}.'
  questions: '¿En qué posición juega {subject}?'
  cues: [posición, juega, jugaba, desempeña]

taxonomic type:
  hypotheses: '{subject} es el tipo de {object}.'
  questions: '¿De qué taxón es {subject} el tipo?'
  cues: [tipo]

broadcaster:
  noun: la cadena
  hypotheses: '{subject} se emitió por primera vez en {object}.'
  questions: '¿En qué cadena se emitió {subject} por primera vez?'
  cues: [emitió, emitida, emitido, transmitida, cadena, estrenó]

occupant:
  noun: el ocupante
  hypotheses: '{subject} es la sede de {object}.'
  questions: '¿Quién ocupa {subject}?'
  cues: [sede, alberga, ocupa, local]

cause of death:
  noun: la causa de la muerte
  hypotheses: '{subject} murió de {object}.'
  questions: '¿De qué murió {subject}?'
  cues: [murió, falleció, causa, víctima]

highest point:
  noun: el punto más alto
  hypotheses: 'El punto más alto de {subject} es {object}.'
  questions: '¿Cuál es el punto más alto de {subject}?'
  cues: [más alto, más alta, más elevado, cumbre, cima, pico]

religious order:
  noun: la orden religiosa
  hypotheses: '{subject} pertenece a la orden {object}.'
  questions: '¿A qué orden religiosa pertenece {subject}?'
  cues: [orden, fraile, monje, monja, religioso, religiosa]

lyricist:
  noun: el letrista
  hypotheses: '{object} escribió la letra de {subject}.'
  questions: '¿Quién escribió la letra de {subject}?'
  cues: [letra, letrista]

language spoken:
  noun: el idioma
  hypotheses: '{subject} habla {object}.'
  questions: '¿Qué idioma habla {subject}?'
  cues: [habla, hablaba, idioma, lengua]

present in work:
  hypotheses: '{subject} es un personaje de {object}.'
  questions: '¿En qué obra aparece {subject}?'
  cues: [personaje, protagonista, aparece]

country for sport:
  hypotheses: '{subject} compite por {object}.'
  questions: '¿Por qué país compite {subject}?'
  cues: [selección, internacional, representó, compitió, compite]

place of detention:
  noun: el lugar de detención
  hypotheses: '{subject} estuvo en prisión en {object}.'
  questions: '¿Dónde estuvo en prisión {subject}?'
  cues: [preso, presa, prisionero, encarcelado, encarcelada, deportado, internado]

mountain range:
  noun: la cordillera
  hypotheses: '{subject} está en la cordillera {object}.'
  questions: '¿En qué cordillera está {subject}?'
  cues: [montaña, monte, pico, cordillera, sierra]

writing language:
  hypotheses: '{subject} escribió en {object}.'
  questions: '¿En qué idioma escribió {subject}?'
  cues: [escribió, escribe, lengua, idioma]

form of work:
  noun: la forma
  hypotheses: '{subject} es una obra en forma de {object}.'
  questions: '¿Qué clase de obra es {subject}?'
  cues: [obra, forma]

historic county:
  noun: el condado histórico
  hypotheses: '{subject} está en el condado histórico de {object}.'
  questions: '¿En qué condado histórico está {subject}?'
  cues: [condado, histórico]
