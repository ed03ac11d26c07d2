# Chinese.
length: 0.3
pieces: 1.55
scripts: Han
conversions: t2s s2t s2tw s2hk
