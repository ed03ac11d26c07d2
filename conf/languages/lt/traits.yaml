# Lithuanian. The lists are model-written.
inflects: names
finals: as is us ys a ė
endings: o io aus iaus os ės ui iui ai ei ą į ų ę e yje uje oje ėje u iu
