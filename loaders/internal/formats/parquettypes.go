package formats

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/fmsql/fmsql/value"
)

// converter returns how the values of a type become SQLite's. Text is borrowed from the value.
func converter(t parquet.Type) func(*parquet.Value) value.Value {
	borrow := func(v *parquet.Value) string { return value.Share(v.ByteArray()) }
	whole := func(v *parquet.Value) int64 {
		if t.Kind() == parquet.Int32 {
			return int64(v.Int32())
		}
		return v.Int64()
	}
	clock := func(layout string, unit time.Duration) func(*parquet.Value) value.Value {
		perSecond := int64(time.Second / unit)
		return func(v *parquet.Value) value.Value {
			return value.String(time.Unix(whole(v)/perSecond, whole(v)%perSecond*int64(unit)).UTC().Format(layout))
		}
	}
	var logical format.LogicalTypeValue
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		return func(v *parquet.Value) value.Value { return value.String(borrow(v)) }
	case *format.UUIDType:
		return func(v *parquet.Value) value.Value {
			id := v.ByteArray()
			return value.String(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:]))
		}
	case *format.DateType:
		return func(v *parquet.Value) value.Value {
			return value.String(time.Unix(whole(v)*24*60*60, 0).UTC().Format(time.DateOnly))
		}
	case *format.TimestampType:
		return clock(timestamp, logical.Unit.Value.Duration())
	case *format.TimeType:
		return clock("15:04:05.999999999", logical.Unit.Value.Duration())
	case *format.DecimalType:
		return func(v *parquet.Value) value.Value {
			if t.Kind() == parquet.Int32 || t.Kind() == parquet.Int64 {
				return decimal(big.NewInt(whole(v)), int(logical.Scale))
			}
			digits, bytes := new(big.Int).SetBytes(v.ByteArray()), v.ByteArray()
			if len(bytes) > 0 && bytes[0] >= 0x80 { // two's complement
				digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(bytes))))
			}
			return decimal(digits, int(logical.Scale))
		}
	case *format.IntType:
		if !logical.IsSigned {
			return func(v *parquet.Value) value.Value {
				return decimal(new(big.Int).SetUint64(uint64(whole(v))&(1<<logical.BitWidth-1)), 0)
			}
		}
	}
	switch t.Kind() {
	case parquet.Boolean:
		return func(v *parquet.Value) value.Value { return value.String(strconv.FormatBool(v.Boolean())) }
	case parquet.Int32:
		return func(v *parquet.Value) value.Value { return value.Int(int64(v.Int32())) }
	case parquet.Int64:
		return func(v *parquet.Value) value.Value { return value.Int(v.Int64()) }
	case parquet.Int96: // Spark's timestamp: nanoseconds, and a Julian day
		return func(v *parquet.Value) value.Value {
			const julian1970 = 2440588
			at := time.Unix((int64(v.Int96()[2])-julian1970)*24*60*60, v.Int96().Int64())
			return value.String(at.UTC().Format(timestamp))
		}
	case parquet.Float: // 2.55 stays 2.55, and does not become 2.549999952
		return func(v *parquet.Value) value.Value {
			f, _ := strconv.ParseFloat(strconv.FormatFloat(float64(v.Float()), 'g', -1, 32), 64)
			return value.Float(f)
		}
	case parquet.Double:
		return func(v *parquet.Value) value.Value { return value.Float(v.Double()) }
	default:
		return func(v *parquet.Value) value.Value { return value.Bytes(borrow(v)) }
	}
}

const timestamp = "2006-01-02 15:04:05.999999999"

// decimal returns digits ÷ 10^scale. A whole number past 64 bits is text, so that it keeps every digit.
func decimal(digits *big.Int, scale int) value.Value {
	switch {
	case scale == 0 && digits.IsInt64():
		return value.Int(digits.Int64())
	case scale == 0:
		return value.String(digits.String())
	case digits.BitLen() <= 53 && scale > 0 && scale <= 22: // One division rounds these correctly.
		return value.Float(float64(digits.Int64()) / math.Pow10(scale))
	}
	f, _ := strconv.ParseFloat(digits.String()+"e"+strconv.Itoa(-scale), 64)
	return value.Float(f)
}
