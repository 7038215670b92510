package files

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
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
		return Content{io.NewSectionReader(content, 0, content.Size()), io.NopCloser(nil)}, nil
	}}
}

// Content is a file that can be read at any place.
type Content struct {
	*io.SectionReader
	io.Closer
}

// OpenAt opens a file that Source.Unpack has returned.
func (f File) OpenAt() (Content, error) {
	raw, err := f.raw()
	if err != nil {
		return Content{}, fmt.Errorf("open %s: %w", f.Name, err)
	}
	at, ok := raw.(io.ReaderAt)
	if !ok {
		return Content{}, errors.Join(fmt.Errorf("open %s: it can only be read from its start", f.Name), raw.Close())
	}
	return Content{io.NewSectionReader(at, 0, f.Size), raw}, nil
}

// Start returns the first bytes of the file, unpacked. A fault shows again when the file is read.
func (f File) Start() string {
	stream, err := f.open()
	if err != nil {
		return ""
	}
	defer stream.Close()
	start, _ := stream.buffered.Peek(512)
	return string(start)
}

// CheckUnpacked refuses a file that unpacks without end.
func CheckUnpacked(unpacked, stored int64) error {
	const anySize, ratio = 32 << 20, 500
	if unpacked > anySize+ratio*stored {
		return fmt.Errorf("it unpacks to more than %d times its size; if that is meant, load it uncompressed", ratio)
	}
	return nil
}

// Uncompressed is a file's name without an ending that tells its compression.
func Uncompressed(name string) string {
	if ending := filepath.Ext(name); slices.Contains([]string{".gz", ".bz2", ".xz", ".zst", ".zip"}, strings.ToLower(ending)) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

// Stem is the file's own name in lower case, without the endings of text and of compression.
func (f File) Stem() string {
	name := strings.ToLower(filepath.Base(Uncompressed(f.Name)))
	for _, ending := range []string{".txt", ".csv", ".tsv", ".tab", ".dat"} {
		name = strings.TrimSuffix(name, ending)
	}
	return name
}

// Ending is the ending of the file's name that tells its format. A log's number is no part of it.
func (f File) Ending() string {
	return strings.TrimRight(strings.ToLower(filepath.Ext(Uncompressed(f.Name))), "0123456789-_.")
}

// Stream is an open file.
type Stream struct {
	stored   counter
	buffered *bufio.Reader
	text     io.Reader
	unpacked int64
	isPacked bool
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
	// No byte-order mark starts with a lower byte, and the decoder would copy the text twice for nothing.
	if first, _ := stream.buffered.Peek(1); encodingName != "" || string(first) >= "\xef" {
		stream.text = transform.NewReader(stream.buffered, unicode.BOMOverride(charset.NewDecoder()))
	}
	return stream, nil
}

func (f File) open() (*Stream, error) {
	raw, err := f.raw()
	if err != nil {
		return nil, err
	}
	stream := &Stream{stored: counter{ReadCloser: raw}}
	stored := bufio.NewReader(&stream.stored)
	content, err := decompress(stored)
	if err != nil {
		raw.Close()
		return nil, explain(err)
	}
	stream.buffered = bufio.NewReader(content)
	stream.text, stream.isPacked = stream.buffered, content != stored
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
	case strings.HasPrefix(magic, "\x28\xb5\x2f\xfd"), len(magic) > 1 && strings.HasPrefix(magic[1:], "\x2a\x4d\x18"):
		// With one thread it starts no goroutine, and so needs no closing.
		return zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(256<<20))
	case strings.HasPrefix(magic, "\xfd7zXZ"):
		return nil, errors.New("it is compressed with xz; unpack it first, or use gzip, bzip2, zstd or zip")
	default:
		return stored, nil
	}
}

func (s *Stream) Read(p []byte) (int, error) {
	n, err := s.text.Read(p)
	if s.unpacked += int64(n); err == nil {
		err = CheckUnpacked(s.unpacked, s.stored.count)
	}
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
