package files

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"
)

// Unpack returns a file that can be read at any place: the file itself, or else a temporary copy.
func (s *Source) Unpack(ctx context.Context, file File) (File, error) {
	stream, err := file.open()
	if err != nil {
		return file, err
	}
	defer stream.Close()
	if _, ok := stream.stored.ReadCloser.(io.ReaderAt); ok && !stream.isPacked {
		return file, nil
	}
	return s.Temporary(ctx, file.Name, func(to *bufio.Writer) error {
		_, err := io.Copy(to, stream)
		return err
	})
}

// Temporary returns a file of what write writes, which lasts until Close.
func (s *Source) Temporary(ctx context.Context, name string, write func(*bufio.Writer) error) (File, error) {
	content, err := s.spool(ctx, write)
	if err != nil {
		return File{Name: name}, err
	}
	return sectionFile(name, content), nil
}

// spool keeps a stream in a temporary file, so that it can be read again when a late row changes a column's type.
func (s *Source) spool(ctx context.Context, write func(*bufio.Writer) error) (*io.SectionReader, error) {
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
	done := make(chan error, 1)
	to := bufio.NewWriterSize(struct{ io.Writer }{file}, 64<<10)
	go func() { done <- cmp.Or(write(to), to.Flush()) }()
	select {
	case err := <-done:
		size, _ := file.Seek(0, io.SeekCurrent)
		return io.NewSectionReader(file, 0, size), err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
