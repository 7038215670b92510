package tiled

import (
	"context"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// Solve replaces each vector b by A⁻¹·b, where A is the matrix that was factored.
func (c *Cholesky[T]) Solve(ctx context.Context, vectors [][]float64) error {
	parallel.For(c.threads, len(vectors), side, func(_, low, high int) {
		rows, scratch := New[T](side, c.size), make([]T, area)
		for i, b := range vectors[low:high] {
			for j, x := range b[:c.size] {
				*rows.At(i, j) = T(x)
			}
		}
		c.forward(ctx, rows, 0, scratch)
		for i := len(c.panels) - 1; i >= 0 && ctx.Err() == nil; i-- {
			clear(scratch)
			simd.SubtractProduct(scratch, tile(rows[0], i), tile(c.panels[i], i))
			copy(tile(rows[0], i), scratch)
			for j := range i {
				simd.SubtractProduct(tile(rows[0], j), scratch, tile(c.panels[i], j))
			}
		}
		for i, b := range vectors[low:high] {
			for j := range b[:c.size] {
				b[j] = float64(*rows.At(i, j))
			}
		}
	})
	return ctx.Err()
}

// forward replaces rows, which are zero before the tile column from, by rows·L⁻ᵀ.
func (c *Cholesky[T]) forward(ctx context.Context, rows Matrix[T], from int, scratch []T) {
	for left := from; left < len(c.panels) && ctx.Err() == nil; left += group {
		c.substitute(rows, from, left, min(left+group, len(c.panels)), scratch)
	}
}

// Quadratics returns xᵀ·A⁻¹·x for each row x, padding included. The rows are zero in their padding columns.
func (c *Cholesky[T]) Quadratics(ctx context.Context, rows Matrix[T]) ([]float64, error) {
	return c.squaredRows(ctx, len(rows), func(low int, part Matrix[T]) int {
		for i := range part {
			copy(part[i], rows[low+i])
		}
		return 0
	})
}

// InverseDiagonal returns the last count elements of the diagonal of A⁻¹, at a cost that depends on count alone.
func (c *Cholesky[T]) InverseDiagonal(ctx context.Context, count int) ([]float64, error) {
	first := (c.size - count) / side
	squares, err := c.squaredRows(ctx, len(c.panels)-first, func(low int, part Matrix[T]) int {
		return part.setIdentity(first + low)
	})
	return squares[c.size-count-first*side:][:count], err
}

// setIdentity makes m the panels of the identity from first on, leaving the tiles before those alone.
func (m Matrix[T]) setIdentity(first int) int {
	for _, panel := range m {
		clear(panel[first*area:])
	}
	for row := range len(m) * side {
		*m.At(row, first*side+row) = 1
	}
	return first
}

// squaredRows returns the squared length of each row of X·L⁻ᵀ. fill writes the panels of X from low on, and returns
// their first tile column that is not zero.
func (c *Cholesky[T]) squaredRows(
	ctx context.Context, panels int, fill func(low int, part Matrix[T]) int,
) ([]float64, error) {
	squares, grain := make([]float64, panels*side), c.grain(panels)
	parts := make([]Matrix[T], c.threads)
	parallel.For(c.threads, panels, grain, func(worker, low, high int) {
		if parts[worker] == nil {
			parts[worker] = New[T](grain*side, c.size)
		}
		part := parts[worker][:high-low]
		from := fill(low, part)
		c.forward(ctx, part, from, make([]T, area))
		for p, panel := range part {
			sums := (*[side]float64)(squares[(low+p)*side:])
			for panel = panel[from*area:]; len(panel) > 0; panel = panel[side:] {
				for i, x := range (*[side]T)(panel) {
					sums[i] += float64(x) * float64(x)
				}
			}
		}
	})
	return squares, ctx.Err()
}

// SubtractInverse takes A⁻¹ from the lower triangle m. square is room of A's size, zero below its diagonal tiles.
func (c *Cholesky[T]) SubtractInverse(ctx context.Context, m, square Matrix[T]) error {
	parallel.For(c.threads, len(square), c.grain(len(square)), func(_, low, high int) {
		c.forward(ctx, square[low:high], square[low:high].setIdentity(low), make([]T, area))
	})
	return m.SubtractGram(ctx, c.threads, square, true)
}
