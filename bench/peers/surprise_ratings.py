"""Fits Surprise's biases and its SVD, with their defaults. Usage: TRAIN TEST [TRAIN TEST ...]"""

import json
import sys
import time

from surprise import SVD, BaselineOnly, Dataset, Reader, accuracy
from surprise.model_selection import PredefinedKFold

files = sys.argv[1:]
data = Dataset.load_from_folds(list(zip(files[::2], files[1::2])), Reader(line_format="user item rating", sep="\t"))
fits = {"biases": [], "svd": []}
for train, test in PredefinedKFold().split(data):
    for name, model in ("biases", BaselineOnly(verbose=False)), ("svd", SVD(random_state=1)):
        start = time.perf_counter()
        model.fit(train)
        seconds = time.perf_counter() - start
        fits[name].append({"seconds": seconds, "rmse": accuracy.rmse(model.test(test), verbose=False)})
print(json.dumps(fits))
