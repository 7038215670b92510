"""Prints the seconds of implicit's fastest pass of ALS with 32 factors, on one thread. Usage: TRAIN"""

import sys

from interactions import als, read

passes = []
model = als(factors=32, iterations=6, num_threads=1)
model.fit(read(sys.argv[1]), show_progress=False, callback=lambda _, seconds, loss: passes.append(seconds))
print(min(passes))
