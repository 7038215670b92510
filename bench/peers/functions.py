"""Prints the seconds that a query takes when its function "score" is a factorization machine in numpy.

Usage: METHOD DATABASE KEYS QUERY. The factors are random, and in memory first: one vector for each value of KEYS.
"""

import json
import sqlite3
import sys

import numpy as np

from interactions import timed

FACTORS = 16
method, database, keys, query = sys.argv[1:]
db = sqlite3.connect(database)
places = {key: place for place, (key,) in enumerate(db.execute(keys))}
random = np.random.default_rng(1)
weights, vectors = random.random(len(places)).tolist(), random.random((len(places), FACTORS), np.float32)
squares = (vectors * vectors).sum(axis=1)


def pair(user, item):
    user, item = places[user], places[item]
    return weights[user] + weights[item] + float(vectors[user].dot(vectors[item]))


def named(text):
    return pair(*json.loads(text).values())


def wide(*row):
    x = np.array(row, np.float32)
    summed = x @ vectors
    return float(summed @ summed - (x * x) @ squares) / 2


def by_model(name, x, y):
    return weights[places[name]] + x * weights[0] + y * weights[1] + x * y * float(vectors[0].dot(vectors[1]))


db.create_function("score", -1, {"pair": pair, "named": named, "wide": wide, "by_model": by_model}[method])
print(timed(lambda: db.execute(query).fetchall())[0])
