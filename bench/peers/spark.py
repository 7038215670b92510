"""Times fmsql.spark, the exported view and MLlib's ALS in one session: python spark.py PACKAGE TRAIN.csv FOLDER COMMAND"""

import json
import os
import subprocess
import sys
import time
import warnings

package, train_file, folder, command = sys.argv[1:5]
sys.path.insert(0, package)

import fmsql.spark
from pyspark.ml.recommendation import ALS
from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master(f"local[{os.environ.get('GOMAXPROCS', 2)}]")
    .config("spark.ui.enabled", False)
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.memory", "4g")
    .config("spark.sql.shuffle.partitions", 8)
    .getOrCreate()
)
os.environ.pop("GOMAXPROCS", None)  # or each task would use all cores
spark.sparkContext.setLogLevel("ERROR")
events = spark.read.csv(train_file, "user INT, item INT", header=True).cache()
events.count()
result = {}


def timed(name, work):
    start = time.perf_counter()
    outcome = work()
    result[name] = time.perf_counter() - start
    print(name, round(result[name], 2), file=sys.stderr, flush=True)
    return outcome


def by_user(rows):
    lists = {}
    for user, _, item in sorted(rows):
        lists.setdefault(user, []).append(item)
    return lists


def top10(frame):
    return by_user(zip(*frame.select("user", "rank", "item").toArrow().to_pydict().values()))


def als():
    return ALS(rank=64, implicitPrefs=True, regParam=0.1, numUserBlocks=2, numItemBlocks=2, seed=1)


def als_lists(model, k):
    return model.recommendForAllUsers(k).selectExpr("user", "posexplode(recommendations.item) AS (rank, item)")


# Each step first runs on a few users, so that none pays for starting Python or compiling Spark.
few = events.where("user < 200")
top10(fmsql.spark.train(few).recommend(few))
top10(als_lists(als().setMaxIter(2).fit(few.selectExpr("*", "1.0 AS rating")), 10))

model = timed("train", lambda: fmsql.spark.train(events))
result["lists"] = timed("list", lambda: top10(model.recommend(events)))
database = os.path.join(folder, "model.db")
model.save(database, "m")
loaded = fmsql.spark.load(database, "m")
top10(loaded.recommend(few))
assert timed("list_loaded", lambda: top10(loaded.recommend(events))) == result["lists"]

fitted = timed("als_train", lambda: als().fit(events.selectExpr("*", "1.0 AS rating")))
# MLlib is timed for 10 items, seen or not, and judged on the first 10 unseen of 300.
timed("als_list", lambda: top10(als_lists(fitted, 10)))

exported = os.path.join(folder, "exported")
subprocess.run([command, "export", database, "m", "--to", "spark", exported], check=True, stdout=subprocess.DEVNULL)
spark.conf.set("fmsql_folder", exported)
for statement in open(os.path.join(exported, "load.sql")).read().split(";\n")[:-1]:
    spark.sql(statement)
view = "SELECT user_id AS user, rank, item FROM ml_m_recommendations WHERE rank <= 10 AND user_id IS NOT NULL"
top10(spark.sql(view + " AND user_id < 200"))
timed("view", lambda: top10(spark.sql(view)))

unseen = als_lists(fitted, 300).join(events, ["user", "item"], "left_anti")
ranked = unseen.selectExpr("user", "item", "row_number() OVER (PARTITION BY user ORDER BY rank) AS rank")
result["als_lists"] = top10(ranked.where("rank <= 10"))

# Ten times the users, under a budget for the driver's Python that they do not fit.
result["budget"] = 400e6
many = events.crossJoin(spark.range(10)).selectExpr("user * 10 + id AS user", "item")
with open("/proc/self/clear_refs", "w") as file:
    file.write("5")  # resets the peak


def status(field):
    return next(int(line.split()[1]) * 1024 for line in open("/proc/self/status") if line.startswith(field))


before = status("VmRSS")
with warnings.catch_warnings(action="ignore"):
    fmsql.spark.train(many, options={"user": "user", "item": "item", "memory": int(result["budget"])})
result["grown"] = status("VmHWM") - before
print(json.dumps(result))
