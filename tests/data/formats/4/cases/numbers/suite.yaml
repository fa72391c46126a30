points: 40
hidden: true
