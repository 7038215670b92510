// Trains and recommends through the installed package. Its arguments are three pieces of SQL: set-up, train, ask.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker, isMainThread, workerData } from "node:worker_threads";
import Database from "better-sqlite3";
import { load } from "fmsql";

const db = new Database("movies.db");

if (isMainThread) {
  const [setup, train, ask] = process.argv.slice(2);
  db.exec(setup);

  // The worker is the first to load the library, which must outlive it.
  const [status] = await once(new Worker(new URL(import.meta.url), { workerData: train }), "exit");
  assert.equal(status, 0);

  createRequire(import.meta.url)("fmsql").load(db);
  assert.throws(() => load("movies.db"), TypeError);
  assert.throws(() => db.prepare("SELECT ml_predict('absent', 1, 1)").get(), /absent/);

  // JavaScript's numbers are bound as floats, and must find the same keys as integers.
  const predict = db.prepare("SELECT ml_predict('taste', ?, ?)").pluck();
  assert.equal(predict.get(196, 2), predict.get(196n, 2n));
  assert.ok(predict.get(196, 2) > 4 && predict.get(196, 1) < 2);

  console.log(db.prepare(ask).pluck().get());
} else {
  load(db);
  db.prepare(workerData).get();
  db.close();
}
