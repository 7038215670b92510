"""fmsql on Spark: DataFrames in and out.

The driver trains, on a sample of users if the log is too large for it. The executors get the library and the model as
files, and score Arrow batches with them, so they need only pyarrow and a Python that can load SQLite extensions.
"""

import atexit
import contextlib
import json
import math
import os
import re
import shutil
import sqlite3
import tempfile
import uuid
import warnings
import weakref

import pyarrow as pa
from pyspark import cloudpickle
from pyspark.sql import DataFrame, functions as F, types as T
from pyspark.sql.pandas.types import to_arrow_type

import fmsql
from fmsql import _executor

__all__ = ["Model", "load", "train"]

# The executors then need no copy of the package.
cloudpickle.register_pickle_by_value(_executor)

# About what training takes for a cell, for a row besides, and for a user.
_CELL_BYTES, _ROW_BYTES, _USER_BYTES = 25, 140, 1500
# One collect stays well within spark.driver.maxResultSize.
_COLLECTED_CELLS = 10_000_000
_PROBED_ROWS = 50_000
_BUCKETS = 1 << 20

# The libraries that each SparkContext has sent to its executors.
_sent_libraries = weakref.WeakKeyDictionary()


def _column(name):
    return F.col("`" + name.replace("`", "``") + "`")


def _find(frame, name):
    """Return the field with a name, in any letter case, or None."""
    return next((field for field in frame.schema if field.name.lower() == name.lower()), None)


def _require(frame, name):
    field = _find(frame, name)
    if field is None:
        raise ValueError(f"the model needs the column {name!r}, and the DataFrame has {frame.columns}")
    return field


def _for_sqlite(field):
    """Return a column as one of SQLite's four types. Times are in the session's zone, and collections are JSON."""
    column, kind = _column(field.name), field.dataType
    whole_decimal = isinstance(kind, T.DecimalType) and kind.scale == 0
    if isinstance(kind, (T.IntegralType, T.BooleanType)) or (whole_decimal and kind.precision <= 18):
        return column.cast("long")
    if isinstance(kind, T.NumericType) and not whole_decimal:
        return column.cast("double")
    if isinstance(kind, (T.ArrayType, T.MapType, T.StructType)):
        return F.to_json(column)
    if isinstance(kind, T.UserDefinedType):  # such as a vector of MLlib
        from pyspark.ml.functions import vector_to_array

        return F.to_json(vector_to_array(column))
    return column if isinstance(kind, T.BinaryType) else column.cast("string")


def _connect(path):
    db = sqlite3.connect(path, isolation_level=None)
    fmsql.load(db)
    return contextlib.closing(db)


def _copy_in(db, table, frame, rows):
    """Copy a DataFrame of about so many rows into a table, a part at a time."""
    frame = frame.select([_for_sqlite(field).alias(field.name) for field in frame.schema])
    parts = math.ceil(max(rows, 1) * len(frame.columns) / _COLLECTED_CELLS)
    _executor.create(db, table, frame.columns)
    for part in range(parts):
        chosen = frame.where(F.pmod(F.xxhash64(*map(_column, frame.columns)), parts) == part) if parts > 1 else frame
        for batch in chosen.toArrow().to_batches(max_chunksize=50_000):
            _executor.insert(db, table, batch.columns)


def _available_memory():
    """Return half of what the machine has free, as the driver's JVM needs the rest."""
    with contextlib.suppress(OSError), open("/proc/meminfo") as file:
        return int(re.search(r"MemAvailable: *(\d+)", file.read())[1]) * 1024 // 2
    return 4 << 30


def _fit(path, frame, rows, family, target, options):
    """Train the model "m" in a file, and return its summary."""
    with _connect(path) as db:
        db.executescript("PRAGMA temp_store = FILE; PRAGMA synchronous = OFF")
        _copy_in(db, "source", frame, rows)
        pa.default_memory_pool().release_unused()
        options = dict(options)
        for side in ("users", "items"):
            if isinstance(options.get(side), DataFrame):
                _copy_in(db, side, options[side], options[side].count())
                options[side] = side
        call = f"SELECT {family}_train('m', ?, ?, ?)"
        return json.loads(db.execute(call, ("source", target, json.dumps(options))).fetchone()[0])


def train(events, family="fm", target=None, options=None):
    """Train a model on a DataFrame.

    family is "fm", "fuzzy", "lssvm" or "ml", and target and options are those of its _train function in SQL. The options
    "users" and "items" are DataFrames. Where the rows need more than the option "memory", by default half of what the
    driver has free, it trains on a sample, of whole users for a recommender, and warns of that.
    """
    if family not in ("fm", "fuzzy", "lssvm", "ml"):
        raise ValueError(f'the family must be "fm", "fuzzy", "lssvm" or "ml", not {family!r}')
    options = dict(options or {})
    budget = options.get("memory") or _available_memory()
    model, rows = Model(), events.count()
    need = rows * (_CELL_BYTES * len(events.columns) + _ROW_BYTES)
    share, user = 1.0, None
    if need + rows * _USER_BYTES > budget:  # else it fits, even with a user for each row
        user = options.get("user")
        if user is None:
            probe = _fit(":memory:", events.limit(_PROBED_ROWS), _PROBED_ROWS, family, target, {**options, "memory": None})
            user = probe["inputs"][0] if "users" in probe else None
        if user is not None:
            user = _require(events, user).name
            need += events.select(F.approx_count_distinct(_column(user))).first()[0] * _USER_BYTES
        share = min(1.0, budget / need)

    def sample(frame, keys):
        return frame.where(F.pmod(F.xxhash64(*[key.cast("string") for key in keys]), _BUCKETS) < share * _BUCKETS)

    sampled = events
    if share < 1:
        sampled = sample(events, [_column(name) for name in ([user] if user else events.columns)])
        if user and isinstance(options.get("users"), DataFrame):
            options["users"] = sample(options["users"], [_column(options["users"].columns[0])])
    _fit(model._path, sampled, rows * share, family, target, options)
    model._describe()
    if share == 1:
        model._trained_on = weakref.ref(events)
    else:
        note = (
            f"the {rows:,} rows need more than {budget:,} bytes of memory, so it was trained on "
            f"{share:.1%} of the {'users' if user else 'rows'}"
        )
        model.summary["notes"].append(note)
        warnings.warn("fmsql: " + note, stacklevel=2)
    return model


def load(database, name):
    """Return the model that a SQLite database has under a name."""
    if not os.path.isfile(database):
        raise FileNotFoundError(f"load a model: there is no database {os.fspath(database)!r}")
    model = Model()
    _copy_model(database, name, model._path, "m")
    model._describe()
    return model


def _copy_model(source, name, destination, new_name):
    with _connect(source) as db:
        exported = db.execute("SELECT ml_export(?, 'fmsql')", (name,)).fetchone()[0]
    with _connect(destination) as db:
        db.execute("SELECT ml_import(?, ?)", (new_name, exported)).fetchone()


_SPARK_TYPES = {"integer": T.LongType(), "real": T.DoubleType(), "blob": T.BinaryType()}


def _spark_type(sqlite_types):
    """Return the type that holds values of some storage classes."""
    kinds = set(sqlite_types) - {"null"}
    if kinds <= {"integer", "real"} and kinds != {"integer"}:
        return T.DoubleType()
    return _SPARK_TYPES.get(kinds.pop(), T.StringType()) if len(kinds) == 1 else T.StringType()


class Model:
    """A trained model, from train or load. summary is that of ml_models."""

    def __init__(self):
        folder = tempfile.mkdtemp(prefix="fmsql-")
        self._path = os.path.join(folder, f"fmsql-{uuid.uuid4().hex}.db")
        self._remove = weakref.finalize(self, shutil.rmtree, folder, True)
        self._sent_to = None
        self._trained_on = None  # the DataFrame, if the model has all of it
        self.summary = None

    def _describe(self):
        with _connect(self._path) as db:
            self.summary = json.loads(db.execute("SELECT summary FROM ml_models").fetchone()[0])

    def _send(self, frame):
        """Make the library and the model known to the executors, and return what opens them there."""
        context = frame.sparkSession.sparkContext
        library = fmsql.loadable_path()
        if self._sent_to is not context:
            # Executors fetch a file when a task needs it, which may be after the model is out of use here.
            self._remove.detach()
            atexit.register(shutil.rmtree, os.path.dirname(self._path), True)
            context.addFile(self._path)
            if library not in _sent_libraries.setdefault(context, set()):
                context.addFile(library)
                _sent_libraries[context].add(library)
            self._sent_to = context
        threads = context.getConf().get("spark.task.cpus", "1")
        return _executor.Files(os.path.basename(library), os.path.basename(self._path), threads)

    def save(self, database, name):
        """Store the model in a SQLite database, as a new version if there is one of that name."""
        _copy_model(self._path, "m", database, name)

    def predict(self, rows):
        """Return the rows with the columns prediction and score, as from ml_predict_rows."""
        taken = [name for name in ("prediction", "score") if _find(rows, name)]
        if taken:
            raise ValueError(f"the DataFrame already has the columns {taken}; rename them first")
        roles = self.summary["roles"]
        inputs = [_require(rows, name) for name in self.summary["inputs"] if roles[name] != "unused" or _find(rows, name)]
        labels = self.summary.get("labels")
        names = {int: "integer", float: "real", str: "text", dict: "blob"}
        kind = _spark_type(names[type(label)] for label in labels) if labels else T.DoubleType()
        schema = T.StructType([*rows.schema, T.StructField("prediction", kind), T.StructField("score", T.DoubleType())])
        converted = [_for_sqlite(field).alias(f"_fmsql_{i}") for i, field in enumerate(inputs)]
        work = _executor.Predict(self._send(rows), [field.name for field in inputs], to_arrow_type(kind))
        return rows.select("*", *converted).mapInArrow(work, schema)

    def recommend(self, events, k=10, options=None):
        """Return the columns user, rank, item, score, prediction and basis for every user in a DataFrame.

        The user and the item have the names that they had in training. Lists are those of ml_recommend, with its
        options. Events that the model lacks count as a history; the user's column alone is enough without any.
        """
        if "users" not in self.summary:
            raise ValueError(f"this model for {self.summary['task']} has no users and items; use predict")
        if not isinstance(k, int) or k < 0:
            raise ValueError(f"k must be a whole number from 0, not {k!r}")
        options = dict(options or {})
        user, item = _require(events, self.summary["inputs"][0]), self.summary["inputs"][1]
        with _connect(self._path) as db:
            # Wrong options fail here, and not in every task.
            db.execute("SELECT * FROM ml_recommend('m', NULL, 1, ?)", (json.dumps(options),)).fetchall()
            item_type = _spark_type(kind for (kind,) in db.execute("SELECT DISTINCT typeof(item) FROM ml_recommend('m', NULL)"))
        spark, users = events.sparkSession, events.where(_column(user.name).isNotNull())
        keys = [_column(user.name).alias("user"), _for_sqlite(user).alias("key")]
        # Spark would make one task of so few bytes, whatever work each user takes.
        tasks, own_users = spark.sparkContext.defaultParallelism, None
        has_all = self._trained_on is not None and self._trained_on() is events
        if has_all and isinstance(user.dataType, (T.IntegralType, T.StringType)) and self._lists_users():
            # The model has just these users, so each task takes a share of them from it, and Spark reads nothing.
            own_users = _executor.OwnUsers(user.name, to_arrow_type(user.dataType), math.ceil(self.summary["users"] / tasks))
            users = spark.range(tasks, numPartitions=tasks)
        elif has_all or _find(events, item) is None:
            users = users.select(keys).distinct().repartition(tasks)
        else:
            users = self._histories(users.repartition(tasks, _column(user.name)), keys, item)
        schema = T.StructType(
            [
                T.StructField(user.name, user.dataType),
                T.StructField("rank", T.IntegerType()),
                T.StructField(item, item_type),
                T.StructField("score", T.DoubleType()),
                T.StructField("prediction", T.DoubleType()),
                T.StructField("basis", T.StringType()),
            ]
        )
        work = _executor.Recommend(self._send(events), item, k, options, schema.names, to_arrow_type(item_type), own_users)
        return users.mapInArrow(work, schema)

    def _lists_users(self):
        """Whether ml_vectors gives the users of the training rows, and no others."""
        return self.summary["family"] == "fm" and "user_features" not in self.summary and self.summary["skipped"] == 0

    def _histories(self, events, keys, item):
        """Return the keys with each user's items and events as JSON, oldest first."""
        settings = self.summary["settings"]
        names = [settings.get("time"), item, settings.get("event"), self.summary.get("target") or self.summary.get("weight")]
        fields = [field for field in (_find(events, name) for name in names if name) if field]
        event = F.struct(*[_for_sqlite(field).alias(field.name) for field in fields])
        item = _require(events, item).name
        known = F.collect_list(F.when(_column(item).isNotNull(), event))
        items = F.to_json(F.struct(known.getField(item).alias("among")))
        return events.groupBy(keys).agg(items.alias("items"), F.to_json(F.sort_array(known)).alias("history"))
