package simd

//go:generate go run ./gen/tile

// Tile is the side of a square tile. A tile, or a row of them, is stored column by column: (i, j) is at j·Tile + i.
const Tile = 48

// TileArea is the number of elements in a tile.
const TileArea = Tile * Tile

// Float is a precision that tiles come in.
type Float interface{ float32 | float64 }

// SubtractOuter takes a·bᵀ from the tile c, where a and b are rows of equally many tiles.
// Cutting a and b into pieces, and passing those in order, gives the same bits.
func SubtractOuter[T Float](c, a, b []T) {
	depth := len(a) / TileArea * Tile
	c, b = c[:TileArea:len(c)], b[:len(a):len(b)]
	if c32, isSingle := any(c).([]float32); isSingle {
		product32(c32, any(a).([]float32), any(b).([]float32), depth)
	} else {
		product64(any(c).([]float64), any(a).([]float64), any(b).([]float64), depth)
	}
}

func product32Portable(c, a, b []float32, depth int) { subtractOuter(c, a, b, depth) }
func product64Portable(c, a, b []float64, depth int) { subtractOuter(c, a, b, depth) }

// subtractOuter holds four rows of two columns in registers at a time.
func subtractOuter[T Float](c, a, b []T, depth int) {
	for j := 0; j < Tile; j += 2 {
		for i := 0; i < Tile; i += 4 {
			left, right := (*[4]T)(c[j*Tile+i:]), (*[4]T)(c[(j+1)*Tile+i:])
			l0, l1, l2, l3, r0, r1, r2, r3 := left[0], left[1], left[2], left[3], right[0], right[1], right[2], right[3]
			for k := range depth {
				rows, l, r := (*[4]T)(a[k*Tile+i:]), b[k*Tile+j], b[k*Tile+j+1]
				l0, l1, l2, l3 = l0-rows[0]*l, l1-rows[1]*l, l2-rows[2]*l, l3-rows[3]*l
				r0, r1, r2, r3 = r0-rows[0]*r, r1-rows[1]*r, r2-rows[2]*r, r3-rows[3]*r
			}
			*left, *right = [4]T{l0, l1, l2, l3}, [4]T{r0, r1, r2, r3}
		}
	}
}
