"""Prints the seconds that one user's exact top 10 takes. Usage: METHOD USERS ITEMS FACTORS

Each method scores every item whatever the factors are, so random ones serve.
"""

import sys

import numpy as np
from scipy.sparse import csr_matrix

from interactions import als, timed

method = sys.argv[1]
users, items, factors = map(int, sys.argv[2:])
random = np.random.default_rng(1)
user_factors = random.standard_normal((users, factors), np.float32)
item_factors = random.standard_normal((items, factors), np.float32)
seen = csr_matrix((np.ones(users * 20), (np.arange(users).repeat(20), random.integers(items, size=users * 20))),
                  shape=(users, items))
seen_by = list(seen)


def with_numpy():
    for user in range(users):
        scores = item_factors @ user_factors[user]
        scores[seen_by[user].indices] = -np.inf
        best = np.argpartition(scores, -10)[-10:]
        best[np.argsort(-scores[best])]


def one_by_one():
    for user in range(users):
        model.recommend(user, seen_by[user], N=10)


def batch():
    model.recommend(np.arange(users), seen, N=10)


if method != "numpy":
    model = als(factors=factors, num_threads=1)
    model.user_factors, model.item_factors = user_factors, item_factors
work = {"numpy": with_numpy, "implicit": one_by_one, "implicit-batch": batch}[method]
print(min(timed(work)[0] for _ in range(3)) / users)
