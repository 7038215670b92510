"""What runs on Spark's executors. It travels with each task, so it imports nothing of fmsql."""

import collections
import contextlib
import json
import os
import pathlib
import sqlite3

import pyarrow as pa
from pyspark import SparkFiles

# Lists are worked out for about so many rows at a time.
_ROWS = 100_000


def create(db, table, columns):
    """Make a temporary table whose columns convert nothing."""
    names = ", ".join('"' + name.replace('"', '""') + '"' for name in columns)
    db.execute(f"CREATE TEMP TABLE {table}({names})")


def insert(db, table, columns):
    """Add rows, from an Arrow array for each column."""
    values = [column.to_pylist() if column.null_count else column.to_numpy(zero_copy_only=False).tolist() for column in columns]
    db.execute("BEGIN")
    db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", zip(*values))
    db.execute("COMMIT")


def _array(values, kind):
    """Keys of mixed types come as text."""
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        values = [value if value is None else str(value) for value in values]
    return pa.array(values, kind)


class Files:
    """The names under which Spark has the library and a database with the model "m"."""

    def __init__(self, library, model, threads):
        self.library, self.model, self.threads = library, model, threads

    def connect(self):
        # Spark runs a task on each core. The library reads this as it loads, which is once for each worker.
        os.environ.setdefault("GOMAXPROCS", self.threads)
        path = pathlib.Path(SparkFiles.get(self.model)).absolute()
        db = sqlite3.connect(path.as_uri() + "?immutable=1", uri=True, isolation_level=None)
        if not hasattr(db, "enable_load_extension"):
            raise sqlite3.NotSupportedError("fmsql: the executors' Python was built without SQLite extensions")
        db.enable_load_extension(True)
        db.load_extension(SparkFiles.get(self.library))
        db.execute("PRAGMA temp_store = MEMORY")
        return contextlib.closing(db)


class Predict:
    """Replaces the last columns of each batch, which are the inputs, with the prediction and the score."""

    def __init__(self, files, inputs, kind):
        self.files, self.inputs, self.kind = files, inputs, kind

    def __call__(self, batches):
        with self.files.connect() as db:
            create(db, "batch", self.inputs)
            for batch in filter(len, batches):
                own = batch.num_columns - len(self.inputs)
                insert(db, "batch", batch.columns[own:])
                predictions, scores = zip(*db.execute("SELECT prediction, score FROM ml_predict_rows('m', 'batch')"))
                db.execute("DELETE FROM batch")
                yield pa.RecordBatch.from_arrays(
                    [*batch.columns[:own], _array(predictions, self.kind), pa.array(scores, pa.float64())],
                    [*batch.schema.names[:own], "prediction", "score"],
                )


class OwnUsers:
    """Turns batches of the numbers of shares into batches of the model's users, so many to a share."""

    def __init__(self, column, kind, share):
        self.column, self.kind, self.share = column, kind, share

    def __call__(self, db, batches):
        for number in (number for batch in batches for number in batch.column(0).to_pylist()):
            query = "SELECT key FROM ml_vectors('m', ?) LIMIT ? OFFSET ?"
            keys = _array([key for (key,) in db.execute(query, (self.column, self.share, number * self.share))], self.kind)
            yield pa.RecordBatch.from_arrays([keys, keys], ["user", "key"])


def _recommend(db, columns, keys, k, options):
    """Return the rows of ml_recommend as r for each key and its options, after the key's place."""
    db.execute("DELETE FROM batch")
    db.executemany("INSERT INTO batch VALUES (?, ?)", zip(keys, options))
    return db.execute(f"SELECT u.rowid - 1, {columns} FROM batch AS u, ml_recommend('m', u.key, ?, u.options) AS r", (k,)).fetchall()


class Recommend:
    """Turns batches of user, key and perhaps items and history into those users' lists."""

    def __init__(self, files, item, k, options, names, kind, own_users):
        self.files, self.item, self.k, self.options, self.names, self.kind = files, item, k, options, names, kind
        self.own_users = own_users

    def __call__(self, batches):
        step = max(1, _ROWS // max(self.k, 1))
        with self.files.connect() as db:
            create(db, "batch", ["key", "options"])
            for batch in self.own_users(db, batches) if self.own_users else batches:
                for first in range(0, batch.num_rows, step):
                    yield from self._lists(db, batch.slice(first, step))

    def _lists(self, db, batch):
        keys = batch.column("key").to_pylist()
        options = [json.dumps(self.options)] * len(keys)
        if "history" in batch.schema.names:
            # Only the events whose item the model has not seen the user with are new.
            unseen = collections.defaultdict(set)
            for user, item in _recommend(db, "r.item", keys, None, batch.column("items").to_pylist()):
                unseen[user].add(str(item))
            for user, items in unseen.items():
                events = json.loads(batch.column("history")[user].as_py())
                name = next(name for name in events[0] if name.lower() == self.item.lower())
                new = [event for event in events if str(event[name]) in items]
                options[user] = json.dumps({**self.options, "history": new})
        rows = _recommend(db, "r.rank, r.item, r.score, r.prediction, r.basis", keys, self.k, options)
        if rows:
            users, *columns = zip(*rows)
            kinds = [pa.int32(), self.kind, pa.float64(), pa.float64(), pa.string()]
            arrays = [_array(values, kind) for values, kind in zip(columns, kinds)]
            yield pa.RecordBatch.from_arrays([batch.column("user").take(pa.array(users)), *arrays], self.names)
