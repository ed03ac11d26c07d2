# Serbo-Croatian.
resembles: hr bs sr
