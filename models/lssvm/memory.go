package lssvm

import (
	"fmt"
	"unsafe"

	"github.com/fmsql/fmsql/models/internal/simd"
)

const (
	gigabyte = 1e9
	// maxMemory bounds what one solve may take.
	maxMemory = 8 * gigabyte
)

func exactBytes[T simd.Float](rows, outputs int) float64 {
	n := float64(rows + simd.Tile)
	return n*n/2*float64(unsafe.Sizeof(T(0))) + 3*8*n*float64(outputs)
}

func landmarkBytes(landmarks, outputs int) float64 {
	m := float64(landmarks + outputs + simd.Tile)
	return 8 * m * (3*m/2 + landmarkJudged + batchRows)
}

func checkMemory(bytes float64, count int, of string) error {
	if bytes <= maxMemory {
		return nil
	}
	return fmt.Errorf(`solving for %d %s needs %.1f GB of memory, and the limit is %.0f GB: `+
		`leave out "landmarks", or ask for a few thousand`, count, of, bytes/gigabyte, maxMemory/gigabyte)
}
