# The German words that counting, mining and marking need. They are model-written.
articles: der die das den dem des ein eine einer einem einen eines
titles: herr herrn frau dr prof professor könig königin kaiser kaiserin papst präsident präsidentin general graf herzog sir
yes_or_no: ja nein wahr falsch
kinds:
  AWARD: '(?:preis|medaille|orden|kreuz)\b'
  PARTY: 'partei|^(?:SPD|CDU|CSU|FDP|AfD|ÖVP|SPÖ|FPÖ|SED|NSDAP)$'
  SCHOOL: 'universit|hochschule|gymnasium|college|akademie'
patterns:
  abstention: ['\b(?:ich weiß (?:es |das )?(?:leider )?nicht|(?:das )?weiß ich (?:leider )?nicht|keine ahnung|bin (?:mir )?nicht sicher|keine informationen)\b', '^\W*unbekannt\W*$']
  no_bare_answer: ['\b(?:nicht|nie|kein\w*|oder|sondern|aber|außer|als|ist|war|sind|wurde|hat|ich|es|er|sie|vielleicht|wohl|\w+lich|in|aus|antwort)\b|^(?:im|am|von|ja|nein)\W']
  another_turn: ['\bfrage\s?\d*\s?:']
  agrees: ['^\W*(?:ja|richtig|genau|stimmt)\b']
  rejects_the_premise: ['^\W*nein\b', '\b(?:nicht|nie|falsch|irrtum|tatsächlich)\b']
  doubts_the_subject: ['\b(?:gibt es nicht|existiert nicht|nicht bekannt|nie gehört|fiktiv\w*|erfunden\w*)\b']
# Each country's adjectives and words for its people, which also stand for it.
places: {
  Afghanistan: afghanisch|Afghane|Afghanin, Ägypten: ägyptisch|Ägypter|Ägypterin, Albanien: albanisch|Albaner|Albanerin,
  Algerien: algerisch|Algerier|Algerierin, Angola: angolanisch|Angolaner|Angolanerin,
  Argentinien: argentinisch|Argentinier|Argentinierin, Armenien: armenisch|Armenier|Armenierin,
  Aserbaidschan: aserbaidschanisch|Aserbaidschaner|Aserbaidschanerin, Äthiopien: äthiopisch|Äthiopier|Äthiopierin,
  Australien: australisch|Australier|Australierin, Bangladesch: bangladeschisch|Bangladescher|Bangladescherin,
  Belarus: belarussisch|weißrussisch|Belarusse|Belarussin|Weißrusse|Weißrussin, Belgien: belgisch|Belgier|Belgierin,
  Birma: myanmarisch|birmanisch|Birmane|Birmanin, Bolivien: bolivianisch|Bolivianer|Bolivianerin,
  Bosnien: bosnisch|Bosnier|Bosnierin, Bosnien und Herzegowina: bosnisch|Bosnier|Bosnierin,
  Brasilien: brasilianisch|Brasilianer|Brasilianerin, Bulgarien: bulgarisch|Bulgare|Bulgarin,
  Bundesrepublik Deutschland: deutsch|Deutscher|Deutsche, Chile: chilenisch|Chilene|Chilenin,
  China: chinesisch|Chinese|Chinesin, Costa Rica: costa-ricanisch|Costa-Ricaner|Costa-Ricanerin,
  Dänemark: dänisch|Däne|Dänin, Demokratische Republik Kongo: kongolesisch|Kongolese|Kongolesin,
  Deutschland: deutsch|Deutscher|Deutsche, Dominikanische Republik: dominikanisch|Dominikaner|Dominikanerin,
  Ecuador: ecuadorianisch|Ecuadorianer|Ecuadorianerin, El Salvador: salvadorianisch|Salvadorianer|Salvadorianerin,
  Elfenbeinküste: ivorisch|Ivorer|Ivorerin, England: englisch|Engländer|Engländerin, Estland: estnisch|Este|Estin,
  Finnland: finnisch|Finne|Finnin, Frankreich: französisch|Franzose|Französin, Georgien: georgisch|Georgier|Georgierin,
  Ghana: ghanaisch|Ghanaer|Ghanaerin, Griechenland: griechisch|Grieche|Griechin, Großbritannien: britisch|Brite|Britin,
  Guatemala: guatemaltekisch|Guatemalteke|Guatemaltekin, Haiti: haitianisch|Haitianer|Haitianerin,
  Holland: niederländisch|holländisch|Niederländer|Niederländerin|Holländer|Holländerin,
  Honduras: honduranisch|Honduraner|Honduranerin, Indien: indisch|Inder|Inderin,
  Indonesien: indonesisch|Indonesier|Indonesierin, Irak: irakisch|Iraker|Irakerin, Iran: iranisch|Iraner|Iranerin,
  Irland: irisch|Ire|Irin, Island: isländisch|Isländer|Isländerin, Israel: israelisch|Israeli|Israelin,
  Italien: italienisch|Italiener|Italienerin, Jamaika: jamaikanisch|Jamaikaner|Jamaikanerin,
  Japan: japanisch|Japaner|Japanerin, Jemen: jemenitisch|Jemenit|Jemenitin, Jordanien: jordanisch|Jordanier|Jordanierin,
  Jugoslawien: jugoslawisch|Jugoslawe|Jugoslawin, Kambodscha: kambodschanisch|Kambodschaner|Kambodschanerin,
  Kamerun: kamerunisch|Kameruner|Kamerunerin, Kanada: kanadisch|Kanadier|Kanadierin,
  Kasachstan: kasachisch|Kasache|Kasachin, Katar: katarisch|Katarer|Katarerin, Kenia: kenianisch|Kenianer|Kenianerin,
  Kolumbien: kolumbianisch|Kolumbianer|Kolumbianerin, Kongo: kongolesisch|Kongolese|Kongolesin,
  Kosovo: kosovarisch|Kosovare|Kosovarin, Kroatien: kroatisch|Kroate|Kroatin, Kuba: kubanisch|Kubaner|Kubanerin,
  Lettland: lettisch|Lette|Lettin, Libanon: libanesisch|Libanese|Libanesin, Libyen: libysch|Libyer|Libyerin,
  Litauen: litauisch|Litauer|Litauerin, Luxemburg: luxemburgisch|Luxemburger|Luxemburgerin,
  Madagaskar: madagassisch|Madagasse|Madagassin, Malaysia: malaysisch|Malaysier|Malaysierin,
  Mali: malisch|Malier|Malierin, Malta: maltesisch|Malteser|Malteserin, Marokko: marokkanisch|Marokkaner|Marokkanerin,
  Mazedonien: nordmazedonisch|mazedonisch|Mazedonier|Mazedonierin, Mexiko: mexikanisch|Mexikaner|Mexikanerin,
  Moldau: moldauisch|moldawisch|Moldauer|Moldauerin, Moldawien: moldauisch|moldawisch|Moldauer|Moldauerin,
  Monaco: monegassisch|Monegasse|Monegassin, Mongolei: mongolisch|Mongole|Mongolin,
  Montenegro: montenegrinisch|Montenegriner|Montenegrinerin, Myanmar: myanmarisch|birmanisch|Birmane|Birmanin,
  Nepal: nepalesisch|Nepalese|Nepalesin, Neuseeland: neuseeländisch|Neuseeländer|Neuseeländerin,
  Nicaragua: nicaraguanisch|Nicaraguaner|Nicaraguanerin,
  Niederlande: niederländisch|holländisch|Niederländer|Niederländerin|Holländer|Holländerin,
  Nigeria: nigerianisch|Nigerianer|Nigerianerin, Nordkorea: nordkoreanisch|Nordkoreaner|Nordkoreanerin,
  Nordmazedonien: nordmazedonisch|mazedonisch|Mazedonier|Mazedonierin, Norwegen: norwegisch|Norweger|Norwegerin,
  Österreich: österreichisch|Österreicher|Österreicherin, Pakistan: pakistanisch|Pakistaner|Pakistanerin,
  Palästina: palästinensisch|Palästinenser|Palästinenserin, Panama: panamaisch|Panamaer|Panamaerin,
  Paraguay: paraguayisch|Paraguayer|Paraguayerin, Peru: peruanisch|Peruaner|Peruanerin,
  Philippinen: philippinisch|Philippiner|Philippinerin, Polen: polnisch|Pole|Polin,
  Portugal: portugiesisch|Portugiese|Portugiesin, Puerto Rico: puerto-ricanisch|Puerto-Ricaner|Puerto-Ricanerin,
  Ruanda: ruandisch|Ruander|Ruanderin, Rumänien: rumänisch|Rumäne|Rumänin, Russland: russisch|Russe|Russin,
  Saudi-Arabien: saudi-arabisch|saudisch|Saudi|Saudi-Araber|Saudi-Araberin, Schottland: schottisch|Schotte|Schottin,
  Schweden: schwedisch|Schwede|Schwedin, Schweiz: schweizerisch|Schweizer|Schweizerin,
  Senegal: senegalesisch|Senegalese|Senegalesin, Serbien: serbisch|Serbe|Serbin,
  Simbabwe: simbabwisch|Simbabwer|Simbabwerin, Singapur: singapurisch|Singapurer|Singapurerin,
  Slowakei: slowakisch|Slowake|Slowakin, Slowenien: slowenisch|Slowene|Slowenin, Somalia: somalisch|Somalier|Somalierin,
  Sowjetunion: sowjetisch|Sowjetbürger|Sowjetbürgerin, Spanien: spanisch|Spanier|Spanierin,
  Sri Lanka: sri-lankisch|Sri-Lanker|Sri-Lankerin, Südafrika: südafrikanisch|Südafrikaner|Südafrikanerin,
  Sudan: sudanesisch|Sudanese|Sudanesin, Südkorea: südkoreanisch|Südkoreaner|Südkoreanerin,
  Syrien: syrisch|Syrer|Syrerin, Taiwan: taiwanisch|taiwanesisch|Taiwaner|Taiwanerin,
  Tansania: tansanisch|Tansanier|Tansanierin, Thailand: thailändisch|Thailänder|Thailänderin,
  Tschechien: tschechisch|Tscheche|Tschechin, Tschechische Republik: tschechisch|Tscheche|Tschechin,
  Tschechoslowakei: tschechoslowakisch|Tschechoslowake|Tschechoslowakin, Tunesien: tunesisch|Tunesier|Tunesierin,
  Türkei: türkisch|Türke|Türkin, UdSSR: sowjetisch|Sowjetbürger|Sowjetbürgerin, Uganda: ugandisch|Ugander|Uganderin,
  Ukraine: ukrainisch|Ukrainer|Ukrainerin, Ungarn: ungarisch|Ungar|Ungarin, Uruguay: uruguayisch|Uruguayer|Uruguayerin,
  USA: US-amerikanisch|amerikanisch|US-Amerikaner|US-Amerikanerin|Amerikaner|Amerikanerin,
  Usbekistan: usbekisch|Usbeke|Usbekin, Venezuela: venezolanisch|Venezolaner|Venezolanerin,
  Vereinigte Arabische Emirate: emiratisch|Emirati,
  Vereinigte Staaten: US-amerikanisch|amerikanisch|US-Amerikaner|US-Amerikanerin|Amerikaner|Amerikanerin,
  Vereinigtes Königreich: britisch|Brite|Britin, Vietnam: vietnamesisch|Vietnamese|Vietnamesin,
  Volksrepublik China: chinesisch|Chinese|Chinesin, Wales: walisisch|Waliser|Waliserin,
  Weißrussland: belarussisch|weißrussisch|Belarusse|Belarussin|Weißrusse|Weißrussin,
  Zypern: zyprisch|zypriotisch|Zyprer|Zyprerin|Zypriot|Zypriotin}
