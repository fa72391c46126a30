paths: smallest
order: DLRU
