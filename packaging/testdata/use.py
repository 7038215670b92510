"""Trains and recommends through the installed wheel. Its arguments are three pieces of SQL: set-up, train, ask."""

import multiprocessing
import os
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor

import fmsql

setup, train, ask = sys.argv[1:]


def connect():
    db = sqlite3.connect("movies.db")
    fmsql.load(db)
    return db


def answer(_=None):
    return connect().execute(ask).fetchone()[0]


def outcome_in_forked_child(work):
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        signal.alarm(20)
        try:
            said = str(work())
        except sqlite3.Error as error:
            said = f"error: {error}"
        os.write(writing, said.encode())
        os._exit(0)
    os.close(writing)
    _, status = os.waitpid(child, 0)
    assert status == 0, f"the child hung or crashed: status {status}"
    return os.read(reading, 4096).decode()


def refuses(kind, work):
    try:
        work()
    except kind:
        return True
    return False


if __name__ == "__main__":
    sqlite3.connect("movies.db").executescript(setup)
    # Workers that load the library only after the fork are unaffected.
    assert "rows" in outcome_in_forked_child(lambda: connect().execute(train).fetchone()[0])

    db = connect()
    db.execute(train).fetchone()
    want = answer()
    assert refuses(sqlite3.OperationalError, lambda: db.execute("SELECT load_extension(?)", (fmsql.loadable_path(),)))
    assert refuses(TypeError, lambda: fmsql.load("movies.db"))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answer, range(8))) == [want] * 8
    with multiprocessing.get_context("spawn").Pool(1) as processes:
        assert processes.apply(answer) == want

    for work in (answer, lambda: db.execute(ask).fetchall(), lambda: db.execute(train).fetchall()):
        said = outcome_in_forked_child(work)
        assert said.startswith("error: ") and "fork" in said, said
    outcome_in_forked_child(db.close)

    print(answer())
