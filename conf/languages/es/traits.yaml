# Spanish.
dates:
- d 'de' MMMM 'del' y
- d 'de' MMMM, y
first_day: 1º
