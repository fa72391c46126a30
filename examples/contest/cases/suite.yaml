protocol: default
limits: {time: 1s, memory: 256MB}
languages:
  java: {time_multiplier: 2}
