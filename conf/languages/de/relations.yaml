# The German wordings of each relation. They are model-written. docs/inputs.md describes the fields.

place of birth:
  noun: der Geburtsort
  hypotheses: '{subject} wurde in {object} geboren.'
  questions: 'Wo wurde {subject} geboren?'
  cues: [geboren, geb, gebürtig, gebürtige, gebürtiger, Geburtsort, Geburtsstadt, Geburtshaus, zur Welt, stammt,
    stammte]
  gate: &life ['\d{4}[^()]{0,60}[–—－;~～-][^()]{0,60}\d{4}[^()]{0,40}[)）]']

date of birth:
  noun: das Geburtsdatum
  hypotheses: '{subject} wurde am {object} geboren.'
  questions: 'An welchem Tag wurde {subject} geboren?'
  year_questions: 'In welchem Jahr wurde {subject} geboren?'
  cues: [geboren, geb, Geburt, Geburtstag, zur Welt]
  gate: *life

place of death:
  noun: der Sterbeort
  hypotheses: '{subject} starb in {object}.'
  questions: 'Wo starb {subject}?'
  cues: [starb, verstarb, gestorben, verstorben, gest, Tod, ermordet, hingerichtet]
  gate: *life

date of death:
  noun: das Todesdatum
  hypotheses: '{subject} starb am {object}.'
  questions: 'An welchem Tag starb {subject}?'
  year_questions: 'In welchem Jahr starb {subject}?'
  cues: [starb, verstarb, gestorben, verstorben, gest, Tod, ermordet, hingerichtet]
  gate: *life

country of citizenship:
  hypotheses: '{subject} ist Staatsbürger von {object}.'
  questions: 'Aus welchem Land kommt {subject}?'
  cues: [Staatsbürger, Staatsbürgerin, Staatsbürgerschaft, Staatsangehörigkeit, eingebürgert, Nationalität]

occupation:
  noun: der Beruf
  hypotheses: '{subject} ist von Beruf {object}.'
  questions: 'Welchen Beruf hat {subject}?'
  cues: [Beruf, arbeitete, arbeitet, tätig]

religion:
  noun: die Religion
  hypotheses: 'Die Religion von {subject} ist {object}.'
  questions: 'Welcher Religion gehört {subject} an?'
  cues: [Religion, Glaube, Glauben, Konfession, konvertierte, getauft]

sport:
  noun: die Sportart
  hypotheses: '{subject} betreibt die Sportart {object}.'
  questions: 'Welche Sportart betreibt {subject}?'
  cues: [Sport, Sportart, spielt, spielte, Spieler, Spielerin, Verein]

instrument:
  noun: das Instrument
  hypotheses: '{subject} spielt {object}.'
  questions: 'Welches Instrument spielt {subject}?'
  cues: [spielt, spielte, Instrument, Virtuose]

educated at:
  hypotheses: '{subject} studierte an der {object}.'
  questions: 'Wo hat {subject} studiert?'
  cues: [studierte, studiert, Studium, Absolvent, Absolventin, promovierte, Abschluss, besuchte]

employer:
  noun: der Arbeitgeber
  hypotheses: '{subject} arbeitet bei {object}.'
  questions: 'Bei wem hat {subject} gearbeitet?'
  cues: [arbeitete, arbeitet, Mitarbeiter, Mitarbeiterin, angestellt, Professor, Professorin, lehrte, lehrt, tätig,
    Geschäftsführer]

political party:
  noun: die Partei
  hypotheses: '{subject} ist Mitglied der Partei {object}.'
  questions: 'Welcher Partei gehört {subject} an?'
  cues: [Partei, Mitglied, Politiker, Politikerin, Abgeordneter, Abgeordnete, Vorsitzender, Vorsitzende]

sports team:
  hypotheses: '{subject} spielt für {object}.'
  questions: 'Für welche Mannschaft hat {subject} gespielt?'
  cues: [spielte, spielt, wechselte, Spieler, Spielerin, Stürmer, Torwart, Vertrag]

award received:
  hypotheses: '{subject} erhielt die Auszeichnung {object}.'
  questions: 'Welche Auszeichnung erhielt {subject}?'
  cues: [erhielt, gewann, ausgezeichnet, verliehen, Preisträger, Preisträgerin, geehrt]

member of:
  hypotheses: '{subject} ist Mitglied von {object}.'
  questions: 'Wovon ist {subject} Mitglied?'
  cues: [Mitglied, Mitglieder, Gründungsmitglied, Mitgliedstaat, Beitritt, beigetreten, gehört, gehörte]

spouse:
  noun: der Ehepartner
  hypotheses: '{subject} ist mit {object} verheiratet.'
  questions: 'Mit wem ist {subject} verheiratet?'
  cues: [verheiratet, heiratete, Ehefrau, Ehemann, Ehe, Gattin, Gemahlin, Gemahl, Witwe, Hochzeit, seine Frau,
    seiner Frau, ihr Mann, ihrem Mann]

child:
  noun: das Kind
  hypotheses: '{object} ist ein Kind von {subject}.'
  questions: 'Wie heißt ein Kind von {subject}?'
  cues: [Sohn, Sohnes, Tochter, Kind, Kinder, Söhne, Töchter]

father:
  noun: der Vater
  hypotheses: 'Der Vater von {subject} ist {object}.'
  questions: 'Wer ist der Vater von {subject}?'
  cues: [Vater, Sohn, Sohnes, Tochter]

mother:
  noun: die Mutter
  hypotheses: 'Die Mutter von {subject} ist {object}.'
  questions: 'Wer ist die Mutter von {subject}?'
  cues: [Mutter, Sohn, Sohnes, Tochter]

sibling:
  hypotheses: '{subject} und {object} sind Geschwister.'
  questions: 'Wie heißt ein Bruder oder eine Schwester von {subject}?'
  cues: [Bruder, Schwester, Geschwister, Brüder, Schwestern]

founded by:
  noun: der Gründer
  hypotheses: '{subject} wurde von {object} gegründet.'
  questions: 'Von wem wurde {subject} gegründet?'
  cues: [gegründet, gründete, gründeten, Gründer, Gründerin, Mitbegründer, gegründete]

inception:
  noun: das Gründungsdatum
  hypotheses: '{subject} wurde {object} gegründet.'
  questions: 'An welchem Tag wurde {subject} gegründet?'
  year_questions: 'In welchem Jahr wurde {subject} gegründet?'
  cues: [gegründet, gründete, Gründung, gegründete, gegründeter, gegründetes]

headquarters:
  noun: der Sitz
  hypotheses: '{subject} hat seinen Sitz in {object}.'
  questions: 'Wo ist der Sitz von {subject}?'
  cues: [Sitz, Hauptsitz, Zentrale, Firmensitz, ansässig, Hauptquartier]

parent organisation:
  noun: die Muttergesellschaft
  hypotheses: '{subject} ist eine Tochtergesellschaft von {object}.'
  questions: 'Zu welcher Organisation gehört {subject}?'
  cues: [Tochtergesellschaft, Tochterunternehmen, Muttergesellschaft, Mutterkonzern, übernommen, Tochterfirma]

capital:
  noun: die Hauptstadt
  hypotheses: 'Die Hauptstadt von {subject} ist {object}.'
  questions: 'Was ist die Hauptstadt von {subject}?'
  cues: [Hauptstadt, Landeshauptstadt, Hauptort, Regierungssitz, Verwaltungssitz, Provinzhauptstadt]

capital of:
  hypotheses: '{subject} ist die Hauptstadt von {object}.'
  questions: 'Wovon ist {subject} die Hauptstadt?'
  cues: [Hauptstadt, Landeshauptstadt, Hauptort, Regierungssitz, Verwaltungssitz, Provinzhauptstadt]

located in:
  hypotheses: '{subject} liegt in {object}.'
  questions: 'In welcher Region liegt {subject}?'
  cues: [liegt, gelegen, befindet, Landkreis, Bezirk, Provinz, Region, Bundesstaat, Bundesland, Kanton, Stadtteil,
    Ortsteil, Gemeinde]

country:
  noun: das Land
  hypotheses: '{subject} liegt im Staat {object}.'
  questions: 'In welchem Land liegt {subject}?'
  cues: [liegt, gelegen, befindet, Staat, Stadt, Gemeinde, Provinz]

mouth:
  noun: die Mündung
  hypotheses: '{subject} mündet in {object}.'
  questions: 'In welches Gewässer mündet {subject}?'
  cues: [mündet, Mündung, Nebenfluss, Zufluss, fließt]

shares border with:
  hypotheses: '{subject} grenzt an {object}.'
  questions: 'Woran grenzt {subject}?'
  cues: [grenzt, Grenze, Grenzen, angrenzend, Nachbarland, Nachbarländer, Nachbarstaaten]

official language:
  noun: die Amtssprache
  hypotheses: 'Die Amtssprache von {subject} ist {object}.'
  questions: 'Was ist die Amtssprache von {subject}?'
  cues: [Amtssprache, Amtssprachen, Landessprache, Staatssprache, Sprache]

author:
  noun: der Autor
  hypotheses: '{subject} wurde von {object} geschrieben.'
  questions: 'Von wem wurde {subject} geschrieben?'
  cues: [schrieb, geschrieben, verfasste, verfasst, Autor, Autorin, Roman, Buch, Erzählung, Werk]

director:
  noun: der Regisseur
  hypotheses: 'Bei {subject} führte {object} Regie.'
  questions: 'Wer ist der Regisseur von {subject}?'
  cues: [Regie, Regisseur, Regisseurin, inszenierte, drehte]

screenwriter:
  noun: der Drehbuchautor
  hypotheses: 'Das Drehbuch zu {subject} schrieb {object}.'
  questions: 'Wer schrieb das Drehbuch von {subject}?'
  cues: [Drehbuch, Drehbuchautor, Drehbuchautorin]

composer:
  noun: der Komponist
  hypotheses: '{subject} wurde von {object} komponiert.'
  questions: 'Von wem wurde {subject} komponiert?'
  cues: [komponierte, komponiert, Komponist, Komponistin, Filmmusik, Oper, Sinfonie]

producer:
  noun: der Produzent
  hypotheses: '{subject} wurde von {object} produziert.'
  questions: 'Von wem wurde {subject} produziert?'
  cues: [produzierte, produziert, Produzent, Produzentin]

performer:
  noun: der Interpret
  hypotheses: '{subject} wird von {object} gesungen.'
  questions: 'Wer ist der Interpret von {subject}?'
  cues: [Lied, Song, Single, Album, Studioalbum, sang, gesungen]

cast member:
  hypotheses: 'In {subject} spielt {object} mit.'
  questions: 'Wie heißt ein Darsteller von {subject}?'
  cues: [Hauptrolle, Hauptrollen, Rolle, Darsteller, Darstellerin, spielte]

publication date:
  noun: das Erscheinungsdatum
  hypotheses: '{subject} erschien {object}.'
  questions: 'An welchem Tag erschien {subject}?'
  year_questions: 'In welchem Jahr erschien {subject}?'
  cues: [erschien, erschienen, veröffentlicht, veröffentlichte, uraufgeführt, Premiere, aus dem Jahr]

developer:
  noun: der Entwickler
  hypotheses: '{subject} wurde von {object} entwickelt.'
  questions: 'Von wem wurde {subject} entwickelt?'
  cues: [entwickelt, entwickelte, entwickeltes, Entwickler]

record label:
  noun: das Plattenlabel
  hypotheses: '{subject} erschien beim Label {object}.'
  questions: 'Was ist das Plattenlabel von {subject}?'
  cues: [Label, Plattenlabel, Plattenfirma, Plattenvertrag]

genre:
  noun: das Genre
  hypotheses: 'Das Genre von {subject} ist {object}.'
  questions: 'Zu welchem Genre gehört {subject}?'
  cues: [Genre, Stil, Gattung]

head of government:
  noun: der Regierungschef
  hypotheses: 'Der Regierungschef von {subject} ist {object}.'
  questions: 'Wer ist der Regierungschef von {subject}?'
  cues: [Regierungschef, Ministerpräsident, Ministerpräsidentin, Premierminister, Kanzler, Bundeskanzler,
    Bundeskanzlerin, Bürgermeister, Bürgermeisterin, Oberbürgermeister, Gouverneur]

continent:
  noun: der Kontinent
  hypotheses: '{subject} liegt in {object}.'
  questions: 'Auf welchem Kontinent liegt {subject}?'
  cues: [liegt, Kontinent, Staat, Land]

family:
  noun: die Familie
  hypotheses: '{subject} gehört zur Familie {object}.'
  questions: 'Zu welcher Familie gehört {subject}?'
  cues: [Familie, Haus, Hause, Dynastie, Geschlecht]

librettist:
  noun: der Librettist
  hypotheses: 'Das Libretto von {subject} schrieb {object}.'
  questions: 'Wer schrieb das Libretto von {subject}?'
  cues: [Libretto, Librettist, Textbuch]

editor:
  noun: der Herausgeber
  hypotheses: '{subject} wurde von {object} herausgegeben.'
  questions: 'Wer ist der Herausgeber von {subject}?'
  cues: [Herausgeber, Herausgeberin, herausgegeben, Chefredakteur, Redakteur]

native language:
  noun: die Muttersprache
  hypotheses: 'Die Muttersprache von {subject} ist {object}.'
  questions: 'Was ist die Muttersprache von {subject}?'
  cues: [Muttersprache, sprach, spricht]

taxon rank:
  noun: die Rangstufe
  hypotheses: '{subject} ist ein Taxon vom Rang {object}.'
  questions: 'Welche taxonomische Rangstufe hat {subject}?'
  cues: [Rang, Taxon, Systematik]

home venue:
  noun: die Heimspielstätte
  hypotheses: '{subject} trägt seine Heimspiele im {object} aus.'
  questions: 'Was ist die Heimspielstätte von {subject}?'
  cues: [Heimspiele, Heimspielstätte, Stadion, Spielstätte]

owner:
  noun: der Eigentümer
  hypotheses: '{subject} gehört {object}.'
  questions: 'Wer ist der Eigentümer von {subject}?'
  cues: [gehört, Eigentümer, Besitz, Besitzer, kaufte, erwarb, übernahm]

operator:
  noun: der Betreiber
  hypotheses: '{subject} wird von {object} betrieben.'
  questions: 'Von wem wird {subject} betrieben?'
  cues: [betrieben, betreibt, Betreiber, Betreiberin]

creator:
  noun: der Schöpfer
  hypotheses: '{subject} wurde von {object} geschaffen.'
  questions: 'Von wem wurde {subject} geschaffen?'
  cues: [geschaffen, schuf, Schöpfer, erfunden, malte, Gemälde]

parent taxon:
  noun: das übergeordnete Taxon
  hypotheses: '{subject} gehört zum Taxon {object}.'
  questions: 'Zu welchem übergeordneten Taxon gehört {subject}?'
  cues: [Gattung, Familie, Ordnung, Klasse, gehört]

manufacturer:
  noun: der Hersteller
  hypotheses: '{subject} wird von {object} hergestellt.'
  questions: 'Von wem wird {subject} hergestellt?'
  cues: [hergestellt, Hersteller, produziert, gebaut, Modell]

crosses:
  hypotheses: '{subject} führt über {object}.'
  questions: 'Worüber führt {subject}?'
  cues: [überquert, überspannt, Brücke]

series:
  noun: die Reihe
  hypotheses: '{subject} gehört zur Reihe {object}.'
  questions: 'Zu welcher Reihe gehört {subject}?'
  cues: [Reihe, Serie, Teil, Folge, Episode]

doctoral adviser:
  noun: der Doktorvater
  hypotheses: '{subject} promovierte bei {object}.'
  questions: 'Bei wem promovierte {subject}?'
  cues: [promovierte, promoviert, Doktorand, Doktorvater, Dissertation, Schüler]

twin town:
  noun: die Partnerstadt
  hypotheses: '{subject} ist eine Partnerstadt von {object}.'
  questions: 'Wie heißt eine Partnerstadt von {subject}?'
  cues: [Partnerstadt, Partnerstädte, Städtepartnerschaft]

body of water:
  hypotheses: '{subject} liegt am Gewässer {object}.'
  questions: 'An welchem Gewässer liegt {subject}?'
  cues: [liegt, Ufer, Küste, gelegen]

production company:
  noun: die Produktionsfirma
  hypotheses: '{subject} wurde von der Firma {object} produziert.'
  questions: 'Was ist die Produktionsfirma von {subject}?'
  cues: [produziert, produzierte, Produktion, Studio]

place of publication:
  noun: der Erscheinungsort
  hypotheses: '{subject} erschien in {object}.'
  questions: 'Wo erschien {subject}?'
  cues: [erschien, erscheint, veröffentlicht, herausgegeben, Zeitung]

cinematographer:
  noun: der Kameramann
  hypotheses: 'Bei {subject} führte {object} die Kamera.'
  questions: 'Wer war der Kameramann von {subject}?'
  cues: [Kamera, Kameramann, Kamerafrau]

original language:
  noun: die Originalsprache
  hypotheses: 'Die Originalsprache von {subject} ist {object}.'
  questions: 'Was ist die Originalsprache von {subject}?'
  cues: [Originalsprache, Sprache, Original]

voice type:
  noun: die Stimmlage
  hypotheses: 'Die Stimmlage von {subject} ist {object}.'
  questions: 'Welche Stimmlage hat {subject}?'
  cues: [Stimmlage, Stimme, Sänger, Sängerin, Opernsänger, Opernsängerin]

playing position:
  noun: die Spielposition
  hypotheses: '{subject} spielt auf der Position {object}.'
  questions: 'Auf welcher Position spielt {subject}?'
  cues: [Position, spielt, spielte, eingesetzt]

taxonomic type:
  hypotheses: '{subject} ist der Typus von {object}.'
  questions: 'Wovon ist {subject} der taxonomische Typus?'
  cues: [Typus, Typusart, Typusgattung]

broadcaster:
  noun: der Sender
  hypotheses: '{subject} wurde zuerst von {object} ausgestrahlt.'
  questions: 'Von welchem Sender wurde {subject} zuerst ausgestrahlt?'
  cues: [ausgestrahlt, Sender, Erstausstrahlung, lief]

occupant:
  noun: der Nutzer
  hypotheses: '{subject} wird von {object} genutzt.'
  questions: 'Von wem wird {subject} genutzt?'
  cues: [genutzt, Sitz, Heimstätte, Heimspiele, beherbergt]

cause of death:
  noun: die Todesursache
  hypotheses: '{subject} starb an {object}.'
  questions: 'Woran starb {subject}?'
  cues: [starb, verstarb, gestorben, erlag, Todesursache]

highest point:
  noun: der höchste Punkt
  hypotheses: 'Der höchste Punkt von {subject} ist {object}.'
  questions: 'Was ist der höchste Punkt von {subject}?'
  cues: [höchste, höchster, höchsten, Gipfel, Erhebung]

religious order:
  noun: der Orden
  hypotheses: '{subject} gehört dem Orden {object} an.'
  questions: 'Welchem Orden gehört {subject} an?'
  cues: [Orden, Mönch, Nonne, Ordensmann, Ordensschwester]

lyricist:
  noun: der Textdichter
  hypotheses: 'Den Text von {subject} schrieb {object}.'
  questions: 'Wer schrieb den Text von {subject}?'
  cues: [Text, Liedtext, Textdichter, dichtete]

language spoken:
  noun: die Sprache
  hypotheses: '{subject} spricht {object}.'
  questions: 'Welche Sprache spricht {subject}?'
  cues: [spricht, sprach, Sprache, fließend]

present in work:
  hypotheses: '{subject} ist eine Figur aus {object}.'
  questions: 'In welchem Werk kommt {subject} vor?'
  cues: [Figur, Hauptfigur, Charakter, Protagonist, Held]

country for sport:
  hypotheses: '{subject} tritt für {object} an.'
  questions: 'Für welches Land tritt {subject} an?'
  cues: [Nationalmannschaft, Nationalspieler, vertrat, startete, startet]

place of detention:
  noun: der Haftort
  hypotheses: '{subject} war in {object} inhaftiert.'
  questions: 'Wo war {subject} inhaftiert?'
  cues: [inhaftiert, Haft, Gefangener, Häftling, deportiert, interniert]

mountain range:
  noun: das Gebirge
  hypotheses: '{subject} liegt im Gebirge {object}.'
  questions: 'In welchem Gebirge liegt {subject}?'
  cues: [Berg, Gipfel, Gebirge, liegt]

writing language:
  hypotheses: '{subject} schrieb auf {object}.'
  questions: 'In welcher Sprache schrieb {subject}?'
  cues: [schrieb, schreibt, Sprache, verfasste]

form of work:
  noun: die Werkform
  hypotheses: '{subject} ist ein Werk der Form {object}.'
  questions: 'Welche Art von Werk ist {subject}?'
  cues: [Werk, Form, Gattung]

historic county:
  noun: die historische Grafschaft
  hypotheses: '{subject} liegt in der historischen Grafschaft {object}.'
  questions: 'In welcher historischen Grafschaft liegt {subject}?'
  cues: [Grafschaft, liegt, historisch]
