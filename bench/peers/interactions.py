"""What the top-10 peers share."""

import time

import numpy as np
from scipy.sparse import csr_matrix


def read(path, power=0):
    """Return a users × items matrix of ratings, over their mean and raised to a power: by default, of ones."""
    users, items, ratings = np.loadtxt(path, dtype=np.int32, usecols=(0, 1, 2), unpack=True)
    return csr_matrix((((ratings / ratings.mean()) ** power).astype(np.float32), (users, items)))


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def als(**settings):
    from implicit.cpu.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")  # as implicit asks: it has threads of its own
    return AlternatingLeastSquares(random_state=1, **settings)
