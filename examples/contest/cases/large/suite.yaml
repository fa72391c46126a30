points: 40
scoring: all
hidden: true
