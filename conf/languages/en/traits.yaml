# English. `Traits` in exposure/language/packs.py explains each trait.
scripts: Latin
capitalises_adjectives: true
has_cldr_dates: false
has_only_ascii_stops: true
strict_spelling: true
strict_surnames: true
question_terms: word_forms
answer_tokens: squad
tagger: transformers
