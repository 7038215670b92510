package simd_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/internal/simd/simdtest"
)

// gathered is a random table with some chosen rows, and two numbers for each choice.
type gathered struct {
	width                   int
	table, x, scales, other []float32
	rows                    []int32
}

func eachGathered(t *testing.T, test func(t *testing.T, g gathered)) {
	simdtest.EachLevel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(1, 2))
		numbers := func(count int) []float32 {
			list := make([]float32, count)
			for i := range list {
				list[i] = float32(random.NormFloat64())
			}
			return list
		}
		for _, width := range []int{16, 32, 48} {
			for _, count := range []int{0, 1, 3, 4, 7, 17, 70} {
				g := gathered{width, numbers(60 * width), numbers(width), numbers(count), numbers(count), nil}
				for range count {
					g.rows = append(g.rows, random.Int32N(60))
				}
				test(t, g)
			}
		}
	})
}

func (g gathered) at(t, column int) float64 { return float64(g.table[int(g.rows[t])*g.width+column]) }

func requireNear(t *testing.T, what string, got float32, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-4*(1+math.Abs(want))) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestGatherKernelsMatchPlainSums(t *testing.T) {
	eachGathered(t, func(t *testing.T, g gathered) {
		dots, sum, scattered := make([]float32, len(g.rows)), slices.Clone(g.x), slices.Clone(g.table)
		simd.GatherDots(dots, g.table, g.rows, g.x)
		simd.GatherSum(sum, g.table, g.rows, g.scales)
		simd.ScatterAdd(scattered, g.rows, g.scales, g.x)
		wantSum, added := make([]float64, g.width), make([]float64, len(g.table))
		for i, row := range g.rows {
			dot := 0.0
			for column, x := range g.x {
				dot += g.at(i, column) * float64(x)
				wantSum[column] += g.at(i, column) * float64(g.scales[i])
				added[int(row)*g.width+column] += float64(g.scales[i] * x)
			}
			requireNear(t, "a dot", dots[i], dot)
		}
		for column := range sum {
			requireNear(t, "the sum", sum[column], float64(g.x[column])+wantSum[column])
		}
		for i := range scattered {
			requireNear(t, "the table", scattered[i], float64(g.table[i])+added[i])
		}
	})
}

func TestGatherRefusesRowsOutsideTheTable(t *testing.T) {
	eachGathered(t, func(t *testing.T, g gathered) {
		for place := range g.rows {
			rows := slices.Clone(g.rows)
			rows[place] = []int32{60, -1}[place%2]
			func() {
				defer func() {
					if recover() == nil {
						t.Fatalf("row %d at place %d was read", rows[place], place)
					}
				}()
				simd.GatherSum(g.x, g.table, rows, g.scales)
			}()
		}
	})
}

func TestAddOuterMatchesPlainSums(t *testing.T) {
	eachGathered(t, func(t *testing.T, g gathered) {
		system := slices.Clone(g.table[:(g.width+2)*g.width])
		simd.AddOuter(system, g.table, g.width, g.rows, g.scales, g.other)
		for line := range g.width + 2 {
			for column := range min(line+1, g.width) {
				want := float64(g.table[line*g.width+column])
				for i := range g.rows {
					switch line - g.width {
					case 0:
						want += float64(g.other[i]) * g.at(i, column)
					case 1:
						want += float64(g.scales[i]) * g.at(i, column)
					default:
						want += float64(g.scales[i]) * g.at(i, line) * g.at(i, column)
					}
				}
				requireNear(t, "an element", system[line*g.width+column], want)
			}
		}
	})
}

func TestFactorUpwardMultipliesBack(t *testing.T) {
	eachGathered(t, func(t *testing.T, g gathered) {
		size := g.width - len(g.rows)%16
		a := make([]float32, (g.width+2)*g.width)
		simd.AddOuter(a, g.table, g.width, g.rows, slices.Repeat([]float32{0.1}, len(g.rows)), g.other)
		for j := range size {
			a[j*g.width+j]++
		}
		factor, inverse := slices.Clone(a), make([]float32, size)
		y := make([]float32, size)
		simd.FactorUpward(factor, inverse, slices.Clone(g.x), y, g.width)
		for j := range size {
			b := 0.0
			for i := j; i < size; i++ {
				b += float64(factor[i*g.width+j] * y[i])
			}
			requireNear(t, "the right side", g.x[j], b)
			requireNear(t, "the diagonal", factor[j*g.width+j]*inverse[j], 1)
			for column := range j + 1 {
				product := 0.0
				for i := j; i < size; i++ {
					product += float64(factor[i*g.width+j] * factor[i*g.width+column])
				}
				requireNear(t, "an element", a[j*g.width+column], product)
			}
		}
	})
}
