"""Prints the probabilities that logistic regression on standardised inputs gives the test rows. Usage: TRAIN TEST"""

import json
import sys

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

train, test = (np.loadtxt(path, delimiter=",") for path in sys.argv[1:])
model = make_pipeline(StandardScaler(), LogisticRegression()).fit(train[:, :-1], train[:, -1])
print(json.dumps(model.predict_proba(test[:, :-1])[:, 1].tolist()))
