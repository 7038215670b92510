package dates

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestReadsWhatPackageTimeWrites(t *testing.T) {
	layouts := map[string]Order{
		time.RFC3339Nano: "", time.RFC1123Z: "", "2006/1/2 15:04:05 -07:00": "", "January 2, 2006, 3:04:05 PM -0700": "",
		"2.1.2006 15:04:05Z07:00": "", "1/2/2006 3:04:05 pm -07:00": MonthFirst, "02-01-06 15:04:05 -07:00": DayFirst,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		zone := time.FixedZone("", 900*(random.IntN(100)-48))
		moment := time.Unix(random.Int64N(2e9), 0).In(zone)
		for layout, order := range layouts {
			_, offset := moment.Zone()
			if date, ok := Parse(moment.Format(layout), order); !ok || !date.Equal(moment) || date.Offset.Seconds() != float64(offset) {
				t.Fatalf("%s is read as %v, %v", moment.Format(layout), date, ok)
			}
		}
	}
}

func TestRefusesWhatIsNoDate(t *testing.T) {
	for _, text := range []string{
		"", "2023-02-29", "1/2/2024", "1.2.10", "1001-1-2", "2024-01-31 24:01", "2024-01-31 10:00 +1", "2024-01-31 10:00 +01:60",
		"2024-01-31 10:00 x0100", "2024-01-31 13:00 PM", "2024-01-31 shipped",
	} {
		if date, ok := Parse(text, ""); ok {
			t.Errorf("%q is read as %v", text, date)
		}
	}
}
