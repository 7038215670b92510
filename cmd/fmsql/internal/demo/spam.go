package demo

import (
	"path/filepath"

	"github.com/fmsql/fmsql/internal/sample"
	"github.com/fmsql/fmsql/loaders/bibsonomy"
)

func (t *tour) loadTags() {
	t.do(func() error {
		path := filepath.Join(t.scratch, "tags")
		dump := sample.BibSonomy{Users: 400, Posts: 3000, SpamShare: 0.35, UnlabelledShare: 0.15, Seed: 1}
		if err := dump.Write(path); err != nil {
			return err
		}
		_, err := bibsonomy.Load(t.ctx, t.conn, path, t.loadOptions())
		return err
	})
}

func (t *tour) spam() {
	t.heading("3. Find spammers")
	t.say("\nMade-up data: %s users of a bookmarking site, who tag in English, German and Chinese.\n"+
		"Most are known to be spammers or not, but %s are new.", t.count("taggers"),
		t.count("taggers WHERE is_spammer IS NULL"))
	t.train("The view tagger_profiles has each user's tags, words and activity. An LS-SVM learns from it.", "spam",
		`SELECT lssvm_train('spam', 'tagger_profiles', 'is_spammer')`)
	const suspects = `FROM ml_predict_rows('spam', 'SELECT * FROM tagger_profiles WHERE is_spammer IS NULL', 'user_id')
ORDER BY score DESC`
	t.show("The likeliest spammers among the new users:",
		"SELECT id AS user_id, round(score, 3) AS probability\n"+suspects+" LIMIT 3")
	t.show("And what gave the first of them away:",
		`SELECT e.reason, round(e.weight, 2) AS weight
FROM tagger_profiles AS p,
  ml_explain('spam', json_array(user_id, tags, words, posts, tags_per_post, active_days)) AS e
WHERE p.user_id = %s AND e.kind = 'input' ORDER BY e.weight DESC LIMIT 5`, t.ask("SELECT id "+suspects))
}
