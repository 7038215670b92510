package codec

import (
	"fmt"
	"math"
	"strconv"
	"unsafe"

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

func (n numbers[T]) parseJSON(list gjson.Result) error {
	return parseList(list, n.slice, func(element gjson.Result) (T, error) {
		if n.isFloat() {
			f, err := parseFloat(element, 8*n.elementSize())
			return T(f), err
		}
		i, err := strconv.ParseInt(element.Raw, 10, 64)
		if err != nil || int64(T(i)) != i {
			return 0, fmt.Errorf("%.20s is not a whole number in range", element.Raw)
		}
		return T(i), nil
	})
}

// appendFloat quotes NaN and the infinities, which JSON cannot spell.
func appendFloat(dst []byte, f float64, bits int) []byte {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return strconv.AppendQuote(dst, fmt.Sprint(f))
	}
	return strconv.AppendFloat(dst, f, 'g', -1, bits)
}

func parseFloat(element gjson.Result, bits int) (float64, error) {
	spelling := element.Raw
	if element.Type == gjson.String {
		spelling = element.Str
	}
	f, err := strconv.ParseFloat(spelling, bits)
	if err != nil {
		return 0, fmt.Errorf("%.20s is not a number", element.Raw)
	}
	return f, nil
}
