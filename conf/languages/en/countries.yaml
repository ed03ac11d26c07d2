# Each country's adjectives, which give a nationality.
adjectives: {
  Afghanistan: Afghan, Albania: Albanian, Algeria: Algerian, Andorra: Andorran, Angola: Angolan,
  Argentina: Argentine|Argentinian, Armenia: Armenian, Australia: Australian, Austria: Austrian,
  Azerbaijan: Azerbaijani, Bahamas: Bahamian, Bahrain: Bahraini, Bangladesh: Bangladeshi, Barbados: Barbadian,
  Belarus: Belarusian, Belgium: Belgian, Belize: Belizean, Benin: Beninese, Bhutan: Bhutanese, Bolivia: Bolivian,
  Bosnia and Herzegovina: Bosnian, Brazil: Brazilian, Bulgaria: Bulgarian, Burkina Faso: Burkinabé,
  Burundi: Burundian, Cambodia: Cambodian, Cameroon: Cameroonian, Canada: Canadian, Chad: Chadian, Chile: Chilean,
  China: Chinese, Colombia: Colombian, Costa Rica: Costa Rican, Croatia: Croatian, Cuba: Cuban, Cyprus: Cypriot,
  Czech Republic: Czech, Czechoslovakia: Czechoslovak, Denmark: Danish, Dominican Republic: Dominican,
  East Germany: East German, Ecuador: Ecuadorian, Egypt: Egyptian, El Salvador: Salvadoran, England: English,
  Eritrea: Eritrean, Estonia: Estonian, Ethiopia: Ethiopian, Fiji: Fijian, Finland: Finnish, France: French,
  Gabon: Gabonese, Gambia: Gambian, Georgia: Georgian, Germany: German, Ghana: Ghanaian, Greece: Greek,
  Guatemala: Guatemalan, Guinea: Guinean, Guyana: Guyanese, Haiti: Haitian, Honduras: Honduran, Hungary: Hungarian,
  Iceland: Icelandic, India: Indian, Indonesia: Indonesian, Iran: Iranian, Iraq: Iraqi, Ireland: Irish,
  Israel: Israeli, Italy: Italian, Ivory Coast: Ivorian, Jamaica: Jamaican, Japan: Japanese, Jordan: Jordanian,
  Kazakhstan: Kazakh|Kazakhstani, Kenya: Kenyan, Korea: Korean, Kosovo: Kosovar, Kuwait: Kuwaiti, Kyrgyzstan: Kyrgyz,
  Laos: Laotian, Latvia: Latvian, Lebanon: Lebanese, Liberia: Liberian, Libya: Libyan, Lithuania: Lithuanian,
  Luxembourg: Luxembourgish, Madagascar: Malagasy, Malawi: Malawian, Malaysia: Malaysian, Maldives: Maldivian,
  Mali: Malian, Malta: Maltese, Mauritania: Mauritanian, Mauritius: Mauritian, Mexico: Mexican, Moldova: Moldovan,
  Monaco: Monégasque, Mongolia: Mongolian, Montenegro: Montenegrin, Morocco: Moroccan, Mozambique: Mozambican,
  Myanmar: Burmese, Namibia: Namibian, Nepal: Nepali|Nepalese, Netherlands: Dutch, New Zealand: New Zealander,
  Nicaragua: Nicaraguan, Niger: Nigerien, Nigeria: Nigerian, North Korea: North Korean, North Macedonia: Macedonian,
  Northern Ireland: Northern Irish, Norway: Norwegian, Oman: Omani, Ottoman Empire: Ottoman, Pakistan: Pakistani,
  Palestine: Palestinian, Panama: Panamanian, Papua New Guinea: Papua New Guinean, Paraguay: Paraguayan,
  Peru: Peruvian, Philippines: Filipino|Filipina|Philippine, Poland: Polish, Portugal: Portuguese, Prussia: Prussian,
  Qatar: Qatari, Romania: Romanian, Russia: Russian, Rwanda: Rwandan, Samoa: Samoan, Saudi Arabia: Saudi,
  Scotland: Scottish, Senegal: Senegalese, Serbia: Serbian, Sierra Leone: Sierra Leonean, Singapore: Singaporean,
  Slovakia: Slovak, Slovenia: Slovenian|Slovene, Somalia: Somali, South Africa: South African,
  South Korea: South Korean, South Sudan: South Sudanese, Soviet Union: Soviet, Spain: Spanish, Sri Lanka: Sri Lankan,
  Sudan: Sudanese, Suriname: Surinamese, Sweden: Swedish, Switzerland: Swiss, Syria: Syrian, Taiwan: Taiwanese,
  Tajikistan: Tajik, Tanzania: Tanzanian, Thailand: Thai, Togo: Togolese, Tonga: Tongan,
  Trinidad and Tobago: Trinidadian, Tunisia: Tunisian, Turkey: Turkish, Turkmenistan: Turkmen, Uganda: Ugandan,
  Ukraine: Ukrainian, United Arab Emirates: Emirati, United Kingdom: British, United States: American,
  Uruguay: Uruguayan, Uzbekistan: Uzbek, Venezuela: Venezuelan, Vietnam: Vietnamese, Wales: Welsh,
  West Germany: West German, Yemen: Yemeni, Yugoslavia: Yugoslav, Zambia: Zambian, Zimbabwe: Zimbabwean,
}

# Other names that can only mean that country.
aliases:
  United States: U.S.|U.S|US|U.S.A.|U.S.A|USA|United States of America
  United Kingdom: U.K.|U.K|UK|Britain
  Soviet Union: USSR|U.S.S.R.
  United Arab Emirates: UAE
  China: People's Republic of China|PRC
  Russia: Russian Federation
  Czech Republic: Czechia
  Myanmar: Burma
  Ivory Coast: Côte d'Ivoire
  Turkey: Türkiye
  Ireland: Republic of Ireland

# Countries whose name is as often that of something else, and which a sentence's own words must decide.
ambiguous: Georgia|Jordan|Chad|Jersey
