# Estonian. The lists are model-written.
inflects: names
endings: i a u e s st sse l lt le ga is ist isse il ilt ile iga
