"""Gradient boosting on a table: boosting.py catboost|lightgbm|lightgbm-large DATABASE TARGET [POSITIVE]

The database has the tables train and test. With a positive label, the scores are its probabilities.
Scoring is the seconds that they take on one thread, and on all.
"""

import json
import os
import sqlite3
import sys
import time
import timeit

import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

library, database, target, *positive = sys.argv[1:]
threads = int(os.environ["OMP_NUM_THREADS"])
rows = pd.read_sql("SELECT 1 AS fitted, * FROM train UNION ALL SELECT 0, * FROM test", sqlite3.connect(database))
fitted, y = rows.pop("fitted") == 1, rows.pop(target)
if positive:
    y = (y.astype(str) == positive[0]).astype(int)

# What a user would do first: drop ids, count the words of free text, and declare the other text as categories.
categories = []
for name in list(rows):
    column = rows[name]
    if pd.api.types.is_numeric_dtype(column):
        continue
    if column.str.count(" ").mean() >= 4 and column.nunique() > len(rows) / 2:
        counts = CountVectorizer(min_df=2).fit(column[fitted]).transform(column).toarray()
        rows = rows.drop(columns=name).join(pd.DataFrame(counts).add_prefix(name))
    elif column.is_unique:
        del rows[name]
    else:
        rows[name] = column.fillna("").astype("category")
        categories.append(name)

if library == "catboost":
    from catboost import CatBoostClassifier, CatBoostRegressor

    model = (CatBoostClassifier if positive else CatBoostRegressor)(
        iterations=500, cat_features=categories, thread_count=threads, verbose=0, allow_writing_files=False
    )
else:
    from lightgbm import LGBMClassifier, LGBMRegressor

    size = {"n_estimators": 500, "num_leaves": 64} if library == "lightgbm-large" else {}
    model = (LGBMClassifier if positive else LGBMRegressor)(n_jobs=threads, verbose=-1, **size)

inputs, targets = rows[fitted], y[fitted]
start = time.perf_counter()
model.fit(inputs, targets)
seconds = time.perf_counter() - start
scores = model.predict_proba(rows[~fitted])[:, 1] if positive else model.predict(rows[~fitted])
scoring = []
if library != "catboost":
    tests = rows[~fitted]
    matrix = tests.assign(**{name: tests[name].cat.codes for name in categories}).to_numpy(float)
    for count in (1, threads):
        scoring.append(min(timeit.repeat(lambda: model.booster_.predict(matrix, num_threads=count), number=1, repeat=3)))
print(json.dumps({"Scores": scores.tolist(), "Seconds": seconds, "Scoring": scoring}))
