package codec

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/tidwall/gjson"
)

// Number is what an array may hold.
type Number interface {
	~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64
}

// array hides the element type of a slice from the formats.
type array interface {
	elementSize() int
	bytes() []byte
	adopt(stored []byte)
	appendJSON(dst []byte) []byte
	parseJSON(list gjson.Result) error
}

type numbers[T Number] struct{ slice *[]T }

func (numbers[T]) elementSize() int { return int(unsafe.Sizeof(T(0))) }

func (numbers[T]) isFloat() bool { return T(1)/2 != 0 }

func (n numbers[T]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(*n.slice))), len(*n.slice)*n.elementSize())
}

func (n numbers[T]) adopt(stored []byte) {
	*n.slice = nil
	if len(stored) > 0 {
		*n.slice = unsafe.Slice((*T)(unsafe.Pointer(&stored[0])), len(stored)/n.elementSize())
	}
}

func (n numbers[T]) appendJSON(dst []byte) []byte {
	return appendList(dst, *n.slice, func(dst []byte, number T) []byte {
		if n.isFloat() {
			return appendFloat(dst, float64(number), 8*n.elementSize())
		}
		return strconv.AppendInt(dst, int64(number), 10)
	})
}

// parseJSON cuts the list at its commas, which no number holds, so that all threads can read a part.
func (n numbers[T]) parseJSON(list gjson.Result) error {
	const partSize = 1 << 16
	if !list.IsArray() {
		return errWrongType
	}
	var parts []string
	starts := []int{0}
	for rest := strings.TrimSpace(list.Raw[1 : len(list.Raw)-1]); rest != ""; {
		head := min(partSize, len(rest))
		tail, after, _ := strings.Cut(rest[head:], ",")
		part := rest[:head+len(tail)]
		parts, starts, rest = append(parts, part), append(starts, starts[len(parts)]+1+strings.Count(part, ",")), after
	}
	*n.slice = slices.Grow([]T(nil), starts[len(parts)])[:starts[len(parts)]]
	failures := make([]error, len(parts))
	parallel.For(runtime.GOMAXPROCS(0), len(parts), 1, func(_, i, _ int) {
		failures[i] = n.parsePart(parts[i], (*n.slice)[starts[i]:starts[i+1]])
	})
	return cmp.Or(failures...)
}

func (n numbers[T]) parsePart(part string, dst []T) (err error) {
	for i := 0; i < len(dst) && err == nil; i++ {
		var spelling string
		spelling, part, _ = strings.Cut(part, ",")
		dst[i], err = n.parse(strings.TrimSpace(spelling))
	}
	return err
}

func (n numbers[T]) parse(spelling string) (T, error) {
	if n.isFloat() {
		f, err := parseFloat(spelling, 8*n.elementSize())
		return T(f), err
	}
	i, err := strconv.ParseInt(spelling, 10, 64)
	if err != nil || int64(T(i)) != i {
		return 0, fmt.Errorf("%.20s is not a whole number in range", spelling)
	}
	return T(i), nil
}

// appendFloat quotes NaN and the infinities, which JSON cannot spell.
func appendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return strconv.AppendQuote(dst, fmt.Sprint(f))
	}
	return strconv.AppendFloat(dst, f, 'g', -1, bits)
}

func parseFloat(spelling string, bits int) (float64, error) {
	number := spelling
	if strings.HasPrefix(spelling, `"`) {
		number = gjson.Parse(spelling).Str
	}
	f, err := strconv.ParseFloat(number, bits)
	if err != nil {
		return 0, fmt.Errorf("%.20s is not a number", spelling)
	}
	return f, nil
}
