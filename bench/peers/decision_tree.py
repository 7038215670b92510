"""scikit-learn's tree, default and tuned: decision_tree.py ROWS.csv PARTITIONS

The file has a fold number for each partition, then the inputs, then the label y.
"""

import json
import sys
import time

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

partitions = int(sys.argv[2])
table = np.genfromtxt(sys.argv[1], delimiter=",", skip_header=1, dtype=str)
folds, labels = table[:, :partitions].astype(int), table[:, -1]
inputs = np.where(table[:, partitions:-1] == "", "nan", table[:, partitions:-1]).astype(float)
grid = {"max_depth": [2, 3, 4, 5, 7, None], "min_samples_leaf": [1, 5, 20]}


def measure(make):
    accuracy, seconds = [], []
    for fold in folds.T:
        for number in range(5):
            test = fold == number
            start = time.perf_counter()
            model = make().fit(inputs[~test], labels[~test])
            seconds.append(time.perf_counter() - start)
            accuracy.append(model.score(inputs[test], labels[test]))
    return {"Accuracy": np.mean(accuracy), "Seconds": np.mean(seconds)}


def tree():
    return DecisionTreeClassifier(random_state=0)


print(json.dumps({"Default": measure(tree), "Tuned": measure(lambda: GridSearchCV(tree(), grid))}))
