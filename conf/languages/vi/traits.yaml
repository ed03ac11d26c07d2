# Vietnamese.
pieces: 1.3
has_surname_last: false
