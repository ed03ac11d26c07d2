# Finnish. The lists are model-written.
inflects: names
endings: n in a ä ia iä ssa ssä issa issä sta stä ista istä lla llä illa illä lta ltä ilta iltä lle ille
  na nä ksi an än on en un iin
