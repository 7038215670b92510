"""Prints every user's ten best unseen items, for each of a method's settings. Usage: METHOD TRAIN POWER

Each interaction is weighted by its rating to that power.
"""

import json
import sys

import numpy as np

from interactions import als, read

method, path, power = sys.argv[1:]
seen = read(path, float(power))


def popularity():
    return np.tile(seen.getnnz(axis=0).astype(float), (seen.shape[0], 1))


def ease(regularization):
    gram = (seen.T @ seen).toarray()
    inverse = np.linalg.inv(gram + regularization * np.eye(len(gram), dtype=np.float32))
    weights = -inverse / np.diag(inverse)
    np.fill_diagonal(weights, 0)
    return seen @ weights


def factorize(**settings):
    model = als(**settings)
    model.fit(seen, show_progress=False)
    return model.user_factors @ model.item_factors.T


def trial(score, **settings):
    scores = score(**settings)
    scores[seen.nonzero()] = -np.inf
    return np.argsort(-scores, axis=1)[:, :10].tolist()


trials = {
    "popularity": lambda: [trial(popularity)],
    "ease": lambda: [trial(ease, regularization=r) for r in (300, 1000)],
    "als": lambda: [trial(factorize)],
    "als-tuned": lambda: [
        trial(factorize, factors=k, regularization=r, alpha=2) for k in (32, 64) for r in (20, 50)
    ],
}
print(json.dumps(trials[method]()))
