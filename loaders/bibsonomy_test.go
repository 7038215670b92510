package loaders_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/internal/sample"
	"github.com/fmsql/fmsql/loaders"
	"github.com/fmsql/fmsql/loaders/bibsonomy"
)

func (db database) bibSonomy(path string, choice loaders.Existing) func() (loaders.Report, error) {
	return func() (loaders.Report, error) {
		return bibsonomy.Load(db.t.Context(), db, path, loaders.Options{Existing: choice})
	}
}

func loadedBibSonomy(t *testing.T, path string) database {
	t.Helper()
	db := open(t)
	return db.must(db.bibSonomy(path, loaders.Refuse))
}

func smallDump() folder {
	const day, nextDay = "\t2008-01-01 00:00:10\n", "\t2008-01-02 00:00:00\n"
	return folder{
		"tas": "1\tC++\t10\t1" + day + "1\tBücher\t10\t1" + day + "1\tc++\t11\t2" + nextDay + "3\tNA\t13\t1" +
			day,
		"tas_spam": "2\t\"win\t12\t1" + day,
		"bookmark": "10\th\thttp://a\tStraße\\\tSTRASSE\\\nC:\\\\n\\0x\ry\t\\N" + day +
			"13\th\thttp://c\t\\\\N\t" + day,
		"bookmark_spam": "12\th\thttp://b\t免费下载\tfree, FREE" + day,
		"user":          "1\t0\n4\t0\n",
		"user_spam":     "2\t1\n",
	}
}

func TestDump(t *testing.T) {
	db := loadedBibSonomy(t, smallDump().write(t))
	db.want("SELECT * FROM tas WHERE tas_id IN (1, 5)", `1 1 "C++" 10 1 1199145610 / 5 2 ""win" 12 1 1199145610`)
	db.want("SELECT description, extended FROM bookmark",
		"\"Straße\tSTRASSE\nC:\\n\x00x\ry\" NULL / \"免费下载\" \"free, FREE\" / \"\\N\" \"\"")
	db.want("SELECT * FROM tagger_profiles", strings.Join([]string{
		`1 "{"c++":2,"bücher":1}" "{"strasse":2,"c":1,"n":1,"x":1,"y":1}" 2 1.5 2 0`,
		`2 "{"\"win":1}" "{"免费":1,"费下":1,"下载":1,"free":2}" 1 1. 1 1`,
		`3 "{"na":1}" "{"n":1}" 1 1. 1 NULL`,
		`4 "{}" "{}" 0 0. 0 0`,
	}, " / "))

	userInBzip2, err := base64.StdEncoding.DecodeString("QlpoOTFBWSZTWX8BYYgAAANIAAAwZAAgACEpptBmgVKJhdyRThQkH8BYYgA=")
	check(t, err)
	windows := folder{}
	for name, content := range smallDump() {
		windows[name+".txt"] = "\ufeff" + replace(content, "\n", "\r\n")
	}
	for name, path := range map[string]string{
		"tgz": writeFile(t, "dump.tgz", gzipped(t, smallDump().tarred(t))),
		"compressed": smallDump().without("tas", "user").with("tas.gz", gzipped(t, smallDump()["tas"])).with("user.bz2",
			string(userInBzip2)).write(t),
		"Windows": windows.write(t),
		"Excel": smallDump().without("tas_spam").with("tas_spam.csv",
			"\"2\";\"\"\"win\";\"12\";\"1\";\"1/1/2008 0:00:10\"\n").write(t),
	} {
		if got := loadedBibSonomy(t, path).dump(); got != db.dump() {
			t.Errorf("%s gives\n%q\nwant\n%q", name, got, db.dump())
		}
	}
}

func TestPapersLayout(t *testing.T) {
	db := loadedBibSonomy(t, folder{
		"tas.txt":      "user\ttas_id\ttag\tbookmark_id\n5\t70\t论文\t1\n5\t71\tsvm\t1\n",
		"bookmark.txt": "resource\tdescription\tbookmark_id\ttas_id\nhttp://a\t支持向量\t1\t70\nhttp://a\t支持向量\t1\t71\n",
	}.write(t))
	db.want("SELECT * FROM tas", `70 5 "论文" 1 1 NULL / 71 5 "svm" 1 1 NULL`)
	db.want("SELECT * FROM bookmark", `1 NULL "http://a" "支持向量" NULL NULL`)
	db.want("SELECT * FROM tagger_profiles", `5 "{"论文":1,"svm":1}" "{"支持":1,"持向":1,"向量":1}" 1 2. 0 NULL`)
}

func TestLabels(t *testing.T) {
	loadedBibSonomy(t, smallDump().without("user", "user_spam").write(t)).want("SELECT * FROM taggers",
		"1 0 / 2 1 / 3 0")

	db := loadedBibSonomy(t, smallDump().write(t))
	later := folder{"tas": "1\tnew\t14\t1\t\\N\n", "user": "3\t1\n"}
	db.must(db.bibSonomy(later.write(t), loaders.Append))
	db.want("SELECT * FROM taggers", "1 0 / 2 1 / 3 1 / 4 0")
	db.want("SELECT max(tas_id), count(DISTINCT tas_id) FROM tas", "6 6")
}

func TestDumpFaults(t *testing.T) {
	for want, files := range map[string]folder{
		"no file named tas":                       smallDump().without("tas", "tas_spam"),
		"bookmark, line 4: expected 6 fields":     smallDump().with("bookmark", smallDump()["bookmark"]+"14\th\n"),
		"ends in the middle of a row":             smallDump().with("bookmark", smallDump()["bookmark"]+"14\th\\\n"),
		`tas_spam, line 1: column date: "noon"`:   smallDump().with("tas_spam", "2\tx\t12\t1\tnoon\n"),
		`user, line 2: column is_spammer: "7"`:    smallDump().with("user", "1\t0\n4\t7\n"),
		"has no column tag":                       smallDump().with("tas", "user\tcontent_id\n1\t2\n"),
		"user_spam, line 1: another row has":      smallDump().with("user_spam", "1\t1\n"),
		"line 1: expected 5 fields (user_id, tag": smallDump().with("tas", "5\t70\tsvm\t1\n"),
	} {
		t.Run(want, func(t *testing.T) {
			db := open(t)
			db.fails(db.bibSonomy(files.write(t), loaders.Refuse), want)
		})
	}
}

func TestGeneratedDump(t *testing.T) {
	path := t.TempDir()
	check(t, sample.BibSonomy{Users: 60, Posts: 1500, SpamShare: 0.5, UnlabelledShare: 0.2, Seed: 1}.Write(path))
	db := loadedBibSonomy(t, path)
	db.want("SELECT count(*), sum(posts), count(DISTINCT is_spammer), count(is_spammer) < 60 FROM tagger_profiles",
		"60 1500 2 1")
	db.want("SELECT count(*) FROM bookmark",
		db.rows("SELECT count(DISTINCT bookmark_id) FROM tas WHERE content_type = 1"))
	db.want("SELECT user_id, key, value FROM tagger_profiles, json_each(tags) WHERE key GLOB '[a-f]*' ORDER BY 1, 2",
		db.rows("SELECT user_id, lower(tag), count(*) FROM tas WHERE lower(tag) GLOB '[a-f]*' GROUP BY 1, 2"))
}
