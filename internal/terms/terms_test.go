package terms

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	var counter Counter
	for text, want := range map[string]string{
		"The web, the WEB2.0!":                      "[{the 2} {web 1} {web2 1} {0 1}]",
		"Straße STRASSE Bücher Bu\u0308cher":        "[{strasse 2} {bücher 2}]",
		"ΟΔΟΣ οδος Книга":                           "[{οδοσ 2} {книга 1}]",
		"免费下载，免费！书":                                 "[{免费 2} {费下 1} {下载 1} {书 1}]",
		"用Python编程 ＭＰ３":                             "[{用 1} {python 1} {编程 1} {mp3 1}]",
		"データ ﾃﾞｰﾀ":                                  "[{デー 2} {ータ 2}]",
		"ข้าวผัด":                                   "[{ข้า 1} {าว 1} {วผั 1} {ผัด 1}]",
		"हिन्दी 한국어 كتاب":                           "[{हिन्दी 1} {한국어 1} {كتاب 1}]",
		"a\xffb\x00c 👍 " + strings.Repeat("x", 200): "[{a 1} {b 1} {c 1}]",
		" … ": "[]",
	} {
		if got := fmt.Sprint(counter.Words(text)); got != want {
			t.Errorf("Words(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestPieces(t *testing.T) {
	const want = "[{c++ 2} {new york 1} {机器学习 1}]"
	if got := fmt.Sprint(new(Counter).Pieces("C++, New York,,c++ ,机器学习", ",")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALongTextLeavesNothingBehind(t *testing.T) {
	const distinct = 5000
	var counter Counter
	var text strings.Builder
	for i := range 3 * distinct {
		fmt.Fprintf(&text, "w%d ", i%distinct)
	}
	for range 2 {
		counts := counter.Words(text.String())
		if len(counts) != distinct || slices.ContainsFunc(counts, func(c Count) bool { return c.Times != 3 }) {
			t.Errorf("%d terms, or one not three times", len(counts))
		}
		if got := fmt.Sprint(counter.Words("w7")); got != "[{w7 1}]" {
			t.Errorf("the next text gives %s", got)
		}
	}
}
