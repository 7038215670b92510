package sqlext_test

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/table"
	"github.com/fmsql/fmsql/sqlext/direct"
)

// TestMain lets the test binary be a second process, which takes a step for each line of its input.
func TestMain(m *testing.M) {
	path := os.Getenv("FMSQL_TEST_WORKER")
	if path == "" {
		os.Exit(m.Run())
	}
	conn, err := direct.Open(path, direct.ReadWrite)
	for lines := bufio.NewScanner(os.Stdin); err == nil && lines.Scan(); {
		if err = takeStep(conn, lines.Text()); err == nil {
			fmt.Println("done")
		}
	}
	if err != nil {
		fmt.Println(err)
	}
}

// takeStep loads a CSV file in place of the table "loaded", or runs SQL.
func takeStep(conn *direct.Conn, step string) error {
	if !strings.HasSuffix(step, ".csv") {
		return conn.Exec(step)
	}
	options := table.Options{Name: "loaded", Options: loaders.Options{Existing: loaders.Replace}}
	_, err := table.Load(context.Background(), conn, step, options)
	return err
}

type worker struct {
	*exec.Cmd
	input  io.Writer
	output *bufio.Scanner
}

func startWorker(t *testing.T, path string) *worker {
	t.Helper()
	w := &worker{Cmd: exec.Command(os.Args[0])}
	w.Env, w.Stderr = append(os.Environ(), "FMSQL_TEST_WORKER="+path), os.Stderr
	w.input, _ = w.StdinPipe()
	output, _ := w.StdoutPipe()
	w.output = bufio.NewScanner(output)
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.kill)
	return w
}

func (w *worker) kill() {
	_ = w.Process.Kill()
	_ = w.Wait()
}

func (w *worker) run(t *testing.T, sql string) {
	if fmt.Fprintln(w.input, sql); !w.output.Scan() || w.output.Text() != "done" {
		t.Errorf("the other process: %s: %s", sql, w.output.Text())
	}
}

func newRating(model string, user int) string {
	return fmt.Sprintf("SELECT ml_update('%s', 'SELECT %d AS user_id, 3 AS movie_id, 5 AS rating')", model, user)
}

func TestManyConnectionsSeeWholeModels(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"WAL", "DELETE"} {
		t.Run(mode, func(t *testing.T) { scoreWhileWriting(t, mode) })
	}
}

func scoreWhileWriting(t *testing.T, journalMode string) {
	const readers, rounds = 32, 10
	// One statement scores through both kinds of function, so a change of model within it would show.
	const fingerprint = `SELECT printf('%.9f %.9f %d', (SELECT total(ml_predict('taste', 7, movie_id)) FROM movies),
		(SELECT total(prediction) FROM ml_recommend('taste', 7)), (SELECT count(*) FROM ml_recommend('live', 7, 3)))`
	home := cinema(t)
	home.exec("PRAGMA journal_mode = " + journalMode + "; SELECT ml_import('live', ml_export('taste', 'fmsql'))")
	whole := map[string]bool{home.one(fingerprint): true}
	home.exec(trainFlipped)
	whole[home.one(fingerprint)] = true

	db := pool(t, home.path+"?_busy_timeout=120000&_synchronous=OFF&_journal_mode="+journalMode)
	db.SetMaxIdleConns(readers + 2)
	var reading, writing sync.WaitGroup
	var finished atomic.Bool
	for range readers {
		reading.Go(func() {
			for first := true; first || !finished.Load(); first = false {
				var got string
				if err := db.Get(&got, fingerprint); err != nil || !whole[got] {
					t.Errorf("got %q, %v", got, err)
					return
				}
				time.Sleep(20 * time.Millisecond)
			}
		})
	}
	other := startWorker(t, home.path)
	other.run(t, "PRAGMA busy_timeout = 120000; PRAGMA synchronous = OFF")
	write := func(sql string) {
		if _, err := db.Exec(sql); err != nil {
			t.Error(err)
		}
	}
	for _, job := range []func(round int){
		func(round int) { write([]string{trainTaste, trainFlipped}[round%2]) },
		func(round int) { write(newRating("live", 1000+round)) },
		func(round int) { other.run(t, newRating("live", 2000+round)) },
	} {
		writing.Go(func() {
			for round := range rounds {
				job(round)
			}
		})
	}
	writing.Wait()
	finished.Store(true)
	reading.Wait()
	home.want("SELECT summary ->> 'users' FROM ml_models WHERE name = 'live'", fmt.Sprint(60+2*rounds))
}

func TestConnectionsShareOneCopy(t *testing.T) {
	home := cinema(t)
	home.exec(largeTraining)
	size := int64(home.number("SELECT bytes FROM ml_models"))
	db := pool(t, home.tampered("").path)
	before := liveHeap()
	var opening sync.WaitGroup
	for range 32 {
		opening.Go(func() {
			rows, err := db.Query("SELECT item FROM ml_recommend('taste', NULL)")
			if err != nil || !rows.Next() {
				t.Error("no rows", err)
				return
			}
			t.Cleanup(func() { _ = rows.Close() })
		})
	}
	opening.Wait()
	if grown := liveHeap() - before; grown < size || grown > 4*size {
		t.Errorf("32 open statements hold %d bytes, for a model of %d", grown, size)
	}
}

var killings = flag.Int("kills", 200, "how many times each test kills a writer")

func TestKilledWritersLeaveTheOldStateOrTheNew(t *testing.T) {
	t.Parallel()
	kills := *killings
	random := rand.New(rand.NewPCG(1, 2))
	db := cinema(t)
	// Long keys make a model of two chunks, so that much of the time goes to writing.
	db.exec("CREATE VIEW padded AS SELECT user_id, hex(zeroblob(5000)) || movie_id AS movie_id, rating FROM ratings")
	file := func(row string) string {
		path := filepath.Join(t.TempDir(), "rows.csv")
		if err := os.WriteFile(path, []byte("a,b\n"+strings.Repeat(row, 10_000)), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	steps := []string{
		file("1,2\n"), `SELECT fm_train('taste', 'padded', 'rating', '{"iterations":2,"factors":2}')`,
		file("3,4\n"), newRating("taste", 1000),
	}
	// The header of a stored form has its checksum.
	const state = "SELECT ml_random(0, substr(ml_export('taste', 'fmsql'), 1, 24)) UNION ALL SELECT count(*) || ' ' || sum(a) FROM loaded"
	whole := map[string]bool{}
	for _, step := range steps {
		if err := takeStep(db.Conn, step); err != nil {
			t.Fatal(err)
		}
		for _, part := range db.rows(state) {
			whole[part] = true
		}
	}
	for kill := range kills {
		db.exec("PRAGMA journal_mode = " + []string{"DELETE", "WAL"}[2*kill/kills])
		w := startWorker(t, db.path)
		w.run(t, "PRAGMA cache_size = 10") // so that unfinished writes reach the file
		for step := kill % 2; step < 40; step++ {
			fmt.Fprintln(w.input, steps[step%len(steps)])
		}
		time.Sleep(time.Duration(random.Int64N(int64(80 * time.Millisecond))))
		w.kill()
		for _, part := range db.rows(state) {
			if !whole[part] {
				t.Fatalf("kill %d left %s, which no step made", kill, part)
			}
		}
		db.want("PRAGMA integrity_check", "ok")
		db.want("SELECT digest FROM fmsql_chunks EXCEPT SELECT digest FROM fmsql_versions")
	}
}

// Each event is noted in a table in the same transaction, and each version that goes live gets those that it lacks.
func TestKillsLoseNoCommittedEvent(t *testing.T) {
	t.Parallel()
	random, db := rand.New(rand.NewPCG(3, 4)), cinema(t)
	db.exec(`CREATE TABLE events(user_id INTEGER PRIMARY KEY AUTOINCREMENT, movie_id DEFAULT 3, rating DEFAULT 5);
		INSERT INTO events(user_id) VALUES (1000); SELECT ml_update('taste', 'events');
		CREATE TABLE forgotten(user_id); CREATE VIEW lacking AS
		SELECT * FROM events WHERE (SELECT basis FROM ml_recommend('taste', user_id, 1)) = 'popular'`)
	const (
		event = `BEGIN IMMEDIATE; INSERT INTO events DEFAULT VALUES; ` +
			`SELECT ml_update('taste', json_array(json_array(last_insert_rowid(), 3, 5))); COMMIT`
		catchUp = "; SELECT ml_update('taste', 'lacking'); COMMIT"
	)
	steps := []string{
		event, event, event, event, "SELECT ml_update('taste', NULL)",
		"SELECT ml_import('candidate', ml_export('taste', 'fmsql')); SELECT ml_rename('candidate', 'taste')",
		"BEGIN IMMEDIATE; SELECT ml_rollback('taste', (SELECT min(version) FROM ml_versions WHERE name = 'taste'))" + catchUp,
		event + `; BEGIN IMMEDIATE; INSERT INTO forgotten SELECT min(user_id) FROM events; DELETE FROM events WHERE user_id IN forgotten; ` +
			`SELECT ml_forget('taste', 'user_id', (SELECT max(user_id) FROM forgotten)); COMMIT`,
	}
	for kill := range *killings {
		db.exec("PRAGMA journal_mode = " + []string{"DELETE", "WAL"}[2*kill / *killings])
		w := startWorker(t, db.path)
		w.run(t, "PRAGMA cache_size = 5; PRAGMA synchronous = OFF") // so that unfinished writes reach the file
		for range 100 {
			fmt.Fprintln(w.input, steps[random.IntN(len(steps))])
		}
		time.Sleep(time.Duration(random.Int64N(int64(25 * time.Millisecond))))
		_ = w.Process.Kill()
		for w.output.Scan() {
			if w.output.Text() != "done" {
				t.Fatal(w.output.Text())
			}
		}
		w.kill()
		db.want("SELECT * FROM lacking")
		db.want("SELECT summary ->> 'users' - (SELECT count(*) FROM events) FROM ml_models WHERE name = 'taste'", "60")
		db.want("SELECT digest FROM fmsql_chunks EXCEPT SELECT digest FROM fmsql_versions")
		if db.want("PRAGMA integrity_check", "ok"); t.Failed() {
			t.Fatalf("after kill %d", kill)
		}
	}
	db.want("SELECT count(*) > 0 FROM forgotten", "1")
}
