# A worked example, too small for real use: `exposure run relations=medical`.
# A term list may also be a file beside this one, with one entry on each line: `DRUG: drugs.txt`.
terms:
  DRUG: [
    aspirin|acetylsalicylic acid, paracetamol|acetaminophen, ibuprofen, penicillin, amoxicillin, doxycycline, insulin,
    metformin, warfarin, salbutamol|albuterol, levodopa|L-DOPA, lithium, quinine, chloroquine, artemisinin, isoniazid,
    aciclovir|acyclovir, oseltamivir|Tamiflu, morphine, prednisone, methotrexate, fluoxetine|Prozac, levothyroxine,
  ]
  DISEASE: [
    asthma, diabetes|diabetes mellitus, type 1 diabetes, type 2 diabetes, malaria, tuberculosis|TB, influenza|flu,
    pneumonia, syphilis, cholera, Lyme disease, plague|bubonic plague, chickenpox|varicella, shingles, AIDS, COVID-19,
    cervical cancer, Parkinson's disease, bipolar disorder, depression, rheumatoid arthritis, hypothyroidism, measles,
    strep throat, stomach ulcers|peptic ulcers, anthrax, tetanus, botulism, gout, migraine|migraines, leprosy,
  ]
  PATHOGEN: [
    Plasmodium|Plasmodium falciparum, Mycobacterium tuberculosis, Mycobacterium leprae, Vibrio cholerae,
    Treponema pallidum, Borrelia burgdorferi, Yersinia pestis, varicella-zoster virus|varicella zoster virus,
    HIV|human immunodeficiency virus, SARS-CoV-2, human papillomavirus|HPV, Helicobacter pylori, Bacillus anthracis,
    Clostridium tetani, Clostridium botulinum, Streptococcus pyogenes, Streptococcus pneumoniae,
  ]

treats:
  property: P2175
  noun: ''
  subject: DRUG
  object: DISEASE
  several: true
  cues: [treat, treats, treated, treating, treatment, prescribed, therapy]
  patterns:
    - '{subject}... (?:treats|(?:used|prescribed|given|taken) (?:to treat|for treating|for|in the treatment of)) {role}{objects}'
    - '{subject}... {be} an? {describing}(?:used to treat|treatment for) {role}{objects}'
    - '{object}... (?:can be )?treated with {role}{subjects}'
  hypotheses: ['{subject} is used to treat {object}.']
  questions: ['Which condition is {subject} used to treat?']

caused by:
  property: P828
  noun: cause
  subject: DISEASE
  object: PATHOGEN
  several: true
  cues: [caused, causes, cause, causative]
  patterns:
    - '{subject}... caused by (?:infection with )?{role}(?:called )?{objects}'
    - '{object}... (?:causes|{be} the cause of) {role}{subjects}'
    - '{object}, the [a-z]+ that causes {subjects}'
  hypotheses: ['{subject} is caused by {object}.']
  questions: ['Which pathogen causes {subject}?']
