points: 60
