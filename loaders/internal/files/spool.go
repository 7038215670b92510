package files

import (
	"context"
	"io"
	"os"
)

// spool copies a stream to a temporary file, so that it can be read again when a late row changes a column's type.
func (s *Source) spool(ctx context.Context, stream io.Reader) (*io.SectionReader, error) {
	file, err := os.CreateTemp("", "fmsql-load-")
	if err != nil {
		return nil, err
	}
	// Where an open file can be removed, not even a kill leaves it behind.
	if os.Remove(file.Name()) != nil {
		s.cleanup = append(s.cleanup, func() error { return os.Remove(file.Name()) })
	}
	s.cleanup = append(s.cleanup, file.Close)

	// A read from a pipe cannot be cancelled, so it is left to end by itself once the file is closed.
	var size int64
	done := make(chan error, 1)
	go func() {
		var err error
		size, err = io.Copy(struct{ io.Writer }{file}, stream)
		done <- err
	}()
	select {
	case err := <-done:
		return io.NewSectionReader(file, 0, size), err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
