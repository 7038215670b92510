package main

import "fmt"

func init() {
	register(suite{
		name: "events", title: "A long log of events", order: 46,
		prepare: func(b *bench) {
			for _, count := range eventCounts(b) {
				manyEvents(b, count)
			}
		},
		measure: measureEvents,
	})
}

// fullLog is so many events as must train in fullLogSeconds and fullLogBytes.
const fullLog, fullLogSeconds, fullLogBytes = 100_000_000, 600, 6e9

func eventCounts(b *bench) []int {
	if b.slowPeers && !b.quick {
		return []int{fullLog / 10, fullLog}
	}
	return []int{sized(b, fullLog/10, fullLog/1000)}
}

func manyEvents(b *bench, count int) string {
	return b.input(fmt.Sprintf("events-%d.db", count), func(path string) { writeEvents(path, count, count/1000) })
}

func measureEvents(b *bench) {
	b.paragraph("Generated visits over a year, with a user for each 100 events and an item for each 1,000, and default " +
		"options. The time is the whole command: it reads the table, trains, and stores the model. " +
		formatCount(fullLog) + " events are measured only with `-slow`.")
	for _, count := range eventCounts(b) {
		for _, source := range [][2]string{{"with", "events"}, {"without", "SELECT user_id, item_id FROM events"}} {
			training := b.fmsql(b.tempCopy(manyEvents(b, count)), trainFM(source[1], "", "{}"))
			work := fmt.Sprintf("%s events, %s their times", formatCount(float64(count)), source[0])
			time, peak := figure{work: work, unit: seconds, ours: training.seconds}, figure{work: "Its memory", unit: memory, ours: training.peak}
			if count == fullLog {
				time.target, peak.target = reach(fullLogSeconds), reach(fullLogBytes)
			}
			b.report(time)
			b.report(peak)
		}
	}
}
