# Thai.
pieces: 3
years_ahead: 543
dates:
- d MMMM 'พ.ศ.' y
