"""Prints the seconds that it takes to read rows from SQLite and fit a model to them, or then to read and score others.

Usage: METHOD DATABASE QUERY [QUERY_TO_SCORE]
"""

import json
import sqlite3
import sys

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier
from surprise import SVD, Dataset, Reader

from interactions import als, timed


def classifier(model, encode=np.array):
    def fit(rows):
        model.fit(encode([row[:-1] for row in rows]), [row[-1] for row in rows])
        return lambda others: model.predict(encode(others))

    return fit


def as_objects(rows):
    return [json.loads(words) for words, in rows]


def on_ratings(rows):
    SVD(random_state=1).fit(Dataset(Reader()).construct_trainset([(*row, None) for row in rows]))


def on_clicks(rows):
    users, items = np.array(rows).T
    als(factors=32, iterations=3).fit(csr_matrix((np.ones(len(rows), np.float32), (users, items))), show_progress=False)


def read(query):
    return sqlite3.connect(database).execute(query).fetchall()


method, database, to_fit, *to_score = sys.argv[1:]
fit = {
    "boosting": classifier(HistGradientBoostingClassifier()),
    "tree": classifier(DecisionTreeClassifier()),
    "svc": classifier(SVC()),
    "text": classifier(make_pipeline(DictVectorizer(), TfidfTransformer(), LinearSVC()), as_objects),
    "terms": lambda rows: CountVectorizer().fit_transform([text for text, in rows]),
    "svd": on_ratings,
    "als": on_clicks,
}[method]
seconds, score = timed(lambda: fit(read(to_fit)))
for query in to_score:
    seconds, _ = timed(lambda: score(read(query)))
print(seconds)
