package files

import (
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is one file of a source.
type File struct {
	// Name is the path that messages show.
	Name string
	// Size counts its bytes as stored.
	Size int64
	raw  func() (io.ReadCloser, error)
}

func sectionFile(name string, content *io.SectionReader) File {
	return File{name, content.Size(), func() (io.ReadCloser, error) {
		return io.NopCloser(io.NewSectionReader(content, 0, content.Size())), nil
	}}
}

// Stem is the file's own name in lower case, without the endings that tell its format and compression.
func (f File) Stem() string {
	name := strings.ToLower(filepath.Base(f.Name))
	for _, ending := range []string{".gz", ".bz2", ".xz", ".zst", ".txt", ".csv", ".tsv", ".tab", ".dat"} {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

// Stream is an open file.
type Stream struct {
	stored   counter
	buffered *bufio.Reader
	text     io.Reader
}

// Open returns the file's text as UTF-8. A byte-order mark overrides the named encoding; with neither, the bytes
// pass unchanged.
func (f File) Open(encodingName string) (*Stream, error) {
	charset := encoding.Nop
	if encodingName != "" {
		var err error
		if charset, err = htmlindex.Get(encodingName); err != nil {
			return nil, fmt.Errorf("unknown encoding %q; try utf-8, windows-1252, utf-16le, gbk or shift_jis",
				encodingName)
		}
	}
	stream, err := f.open()
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", f.Name, err)
	}
	stream.text = transform.NewReader(stream.buffered, unicode.BOMOverride(charset.NewDecoder()))
	return stream, nil
}

func (f File) open() (*Stream, error) {
	const bufferSize = 64 << 10
	raw, err := f.raw()
	if err != nil {
		return nil, err
	}
	stream := &Stream{stored: counter{ReadCloser: raw}}
	content, err := decompress(bufio.NewReaderSize(&stream.stored, bufferSize))
	if err != nil {
		raw.Close()
		return nil, explain(err)
	}
	stream.buffered = bufio.NewReaderSize(content, bufferSize)
	stream.text = stream.buffered
	return stream, nil
}

func decompress(stored *bufio.Reader) (io.Reader, error) {
	start, err := stored.Peek(10)
	switch magic := string(start); {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case strings.HasPrefix(magic, "\x1f\x8b"):
		return gzip.NewReader(stored)
	case strings.HasPrefix(magic, "BZh") && strings.HasSuffix(magic, "1AY&SY"):
		return bzip2.NewReader(stored), nil
	case strings.HasPrefix(magic, "\xfd7zXZ"), strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"):
		return nil, errors.New("it is compressed with xz or zstd; unpack it first, or use gzip, bzip2 or zip")
	default:
		return stored, nil
	}
}

func (s *Stream) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	return n, explain(err)
}

// Position counts the stored bytes that have been read.
func (s *Stream) Position() int64 { return s.stored.count }

// Close closes the file.
func (s *Stream) Close() error { return s.stored.Close() }

func explain(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is truncated")
	}
	return err
}

type counter struct {
	io.ReadCloser
	count int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.ReadCloser.Read(p)
	c.count += int64(n)
	return n, err
}
