"""Fits a method to the table train, and prints its scores for the table test. Usage: METHOD DATABASE [SETTING...]"""

import json
import os
import sqlite3
import sys
import time

import numpy as np
from scipy import linalg, sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.kernel_approximation import Nystroem
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC


def read(database):
    """Measures are standardised, JSON objects are taken as they are, and JSON arrays are weighted by TF-IDF."""
    connection = sqlite3.connect(database)
    rows = connection.execute("SELECT * FROM train UNION ALL SELECT * FROM test")
    columns = dict(zip((column[0] for column in rows.description), zip(*rows)))
    (n,) = connection.execute("SELECT count(*) FROM train").fetchone()
    labels = np.where(np.array(columns.pop("label")) > 0, 1.0, -1.0)
    columns.pop("user_id", None)
    parts = []
    for cells in columns.values():
        if not isinstance(cells[0], str):
            numbers = np.array(cells, float)[:, None]
            parts.append(StandardScaler().fit(numbers[:n]).transform(numbers))
        elif cells[0].startswith("{"):
            parts.append(DictVectorizer(sparse=False).fit_transform(json.loads(cell) for cell in cells))
        else:
            sets = [dict.fromkeys(json.loads(cell), 1) for cell in cells]
            counts = DictVectorizer().fit(sets[:n]).transform(sets)
            parts.append(TfidfTransformer().fit(counts[:n]).transform(counts))
    x = sparse.hstack(parts, format="csr") if any(map(sparse.issparse, parts)) else np.hstack(parts)
    return x[:n], labels[:n], x[n:]


def tuned(estimator, grid, x, y):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    jobs = int(os.environ["OMP_NUM_THREADS"]) if x.shape[0] > 1000 and isinstance(estimator, SVC) else 1
    return GridSearchCV(estimator, grid, scoring="roc_auc", cv=folds, n_jobs=jobs).fit(x, y).decision_function


def widths(x):
    return [factor / x.shape[1] for factor in (1 / 16, 1 / 4, 1, 4)]


def tuned_svc(x, y):
    return tuned(SVC(), {"C": [0.1, 1, 10, 100], "gamma": widths(x)}, x, y)


def linear_svc(x, y):
    return tuned(LinearSVC(), {"C": [0.1, 0.3, 1, 3, 10]}, x, y)


def tuned_lssvm(x, y):
    """One eigendecomposition for each width gives the leave-one-out outputs for every ridge."""
    trials = []
    for width in widths(x):
        values, vectors = linalg.eigh(rbf_kernel(x, gamma=width), driver="evd", overwrite_a=True)
        squares = vectors**2
        for penalty in np.logspace(-3, 2, 11):
            shrink = 1 / (values + penalty)
            eta, nu = (vectors @ (shrink * (side @ vectors)) for side in (np.ones_like(y), y))
            bias = nu.sum() / eta.sum()
            alpha = nu - bias * eta
            held_out = y - alpha / (squares @ shrink - eta**2 / eta.sum())
            trials.append((roc_auc_score(y, held_out), width, alpha, bias))
    _, width, alpha, bias = max(trials, key=lambda trial: trial[0])
    return lambda rows: rbf_kernel(rows, x, gamma=width) @ alpha + bias


def svc(x, y):
    return SVC().fit(x, y).decision_function


def landmarks(x, y):
    mapping = Nystroem(gamma=1 / (x.shape[1] * x.var()), n_components=min(2000, len(y)), random_state=0)
    return make_pipeline(mapping, RidgeClassifier()).fit(x, y).decision_function


def ridge(x, y, sigma, gamma):
    return KernelRidge(alpha=1 / gamma, kernel="rbf", gamma=1 / (2 * sigma**2)).fit(x, y).predict


method, database, *settings = sys.argv[1:]
train, labels, test = read(database)
start = time.perf_counter()
score = globals()[method](train, labels, *map(float, settings))
fitted = time.perf_counter()
scores = score(test).tolist()
print(json.dumps({"scores": scores, "fitSeconds": fitted - start, "scoringSeconds": time.perf_counter() - fitted}))
