# Korean. The lists are model-written.
inflects: words
length: 0.5
has_surname_last: false
endings: 은 는 이 가 을 를 의 에 와 과 도 만 로 으로 에서 에게 께서 한테 부터 까지 보다 처럼 마다 조차 마저 나 이나 랑 이랑 라는 이라는 라고 이라고 란 이란 인
  다 이다 입니다 였다 이었다 이며 며 이고 고 이자 에는 에도 에서는 에서도 에서의 에게는 에게서 로는 으로는 로도 으로도 로서 으로서 로써 으로써 로부터 으로부터 로의 으로의 와는
  과는 와의 과의 만의 만이 까지는 부터는
scripts: Hangul Han
