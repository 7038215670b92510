"""Prints the seconds that it takes to read rows from SQLite and fit a model to them. Usage: METHOD DATABASE QUERY"""

import json
import sqlite3
import sys

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from surprise import SVD, Dataset, Reader

from interactions import als, timed


def on_measures(model):
    return lambda rows: model.fit(np.array([row[:-1] for row in rows]), [row[-1] for row in rows])


def on_text(rows):
    model = make_pipeline(DictVectorizer(), TfidfTransformer(), LinearSVC())
    model.fit([json.loads(words) for words, _ in rows], [label for _, label in rows])


def on_ratings(rows):
    SVD(random_state=1).fit(Dataset(Reader()).construct_trainset([(*row, None) for row in rows]))


def on_clicks(rows):
    users, items = np.array(rows).T
    als(factors=32, iterations=3).fit(csr_matrix((np.ones(len(rows), np.float32), (users, items))), show_progress=False)


method, database, query = sys.argv[1:]
fit = {
    "boosting": on_measures(HistGradientBoostingClassifier()),
    "tree": on_measures(DecisionTreeClassifier()),
    "svc": on_measures(SVC()),
    "text": on_text,
    "svd": on_ratings,
    "als": on_clicks,
}[method]
print(timed(lambda: fit(sqlite3.connect(database).execute(query).fetchall()))[0])
