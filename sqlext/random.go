package sqlext

import (
	"encoding/binary"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

var _ = scalar(Function{
	Signature: "ml_random(seed, value, ...)",
	Text: "Gives a repeatable number in [0, 1), for splitting rows. It depends on its arguments alone, on every " +
		"machine and in every version; `1`, `1.0` and `'1'` count as the same.",
	Example: "SELECT count(*) AS held_out FROM ratings WHERE ml_random(1, user_id, movie_id) < 0.2;",
}, bridge.Pure, func(_ *bridge.Call, args []value.Value) (value.Value, error) {
	var state uint64
	for _, arg := range args {
		key := features.Canonical(arg)
		state = mix(state^key.Bits()) + uint64(key.Kind)
		for text := key.Text(); text != ""; {
			var word [8]byte
			taken := copy(word[:], text)
			state, text = mix(state^binary.LittleEndian.Uint64(word[:]))+uint64(taken), text[taken:]
		}
	}
	return value.Float(float64(mix(state)>>11) / (1 << 53)), nil
})

// mix is one step of SplitMix64. Users' splits depend on it, so it must never change.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
