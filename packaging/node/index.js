"use strict";

const path = require("node:path");

function loadablePath() {
  const suffix = { darwin: ".dylib", win32: ".dll" }[process.platform] ?? ".so";
  return path.join(__dirname, "fmsql" + suffix);
}

function load(connection) {
  if (typeof connection?.loadExtension !== "function") {
    throw new TypeError("load fmsql: expected a database with a loadExtension method, such as better-sqlite3's");
  }
  connection.loadExtension(loadablePath());
}

module.exports = { load, loadablePath };
