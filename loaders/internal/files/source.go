// Package files opens what a user names as a source: a file, a pipe, a folder or an archive, compressed or not.
package files

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// mostFiles bounds the search of a folder or an archive.
const mostFiles = 10_000

// Source is the files under one path. Each can be read any number of times until Close.
type Source struct {
	Path  string
	Files []File
	// Single is true if the path is a file by itself, and no folder or archive.
	Single  bool
	cleanup []func() error
}

// Open lists the files at path. If path is "-", the source is stdin.
func Open(ctx context.Context, path string, stdin io.Reader) (*Source, error) {
	source := &Source{Path: path}
	err := source.list(ctx, stdin)
	if err != nil {
		source.Close()
		if pathError, ok := errors.AsType[*fs.PathError](err); ok && pathError.Path == path {
			err = pathError.Err
		}
		return nil, fmt.Errorf("open %s: %w", source.Path, err)
	}
	return source, nil
}

// Close releases the files, and removes temporary copies.
func (s *Source) Close() {
	for _, release := range slices.Backward(s.cleanup) {
		_ = release() // Nothing was written that anybody keeps.
	}
}

// Find returns the file with the given Stem, or nil. Several are an error, as a choice could load the wrong data.
func (s *Source) Find(stems ...string) (*File, error) {
	var found *File
	for i, file := range s.Files {
		switch {
		case !slices.Contains(stems, file.Stem()):
		case found == nil:
			found = &s.Files[i]
		default:
			return nil, fmt.Errorf("open %s: it holds both %s and %s; name a folder with just one of them",
				s.Path, found.Name, file.Name)
		}
	}
	return found, nil
}

func (s *Source) list(ctx context.Context, stdin io.Reader) error {
	if s.Path == "-" && stdin != nil {
		s.Path = "standard input"
		return s.addStream(ctx, stdin)
	}
	file, err := os.Open(s.Path)
	if err != nil {
		return err
	}
	s.cleanup = append(s.cleanup, file.Close)
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return s.addFolder(s.Path, 1)
	case info.Mode().IsRegular():
		return s.addContent(ctx, io.NewSectionReader(file, 0, info.Size()))
	default:
		return s.addStream(ctx, file)
	}
}

// addFolder looks into subfolders too, as unpacking an archive often makes one.
func (s *Source) addFolder(folder string, deeper int) error {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil || isClutter(entry.Name()):
		case info.IsDir() && deeper > 0:
			if err := s.addFolder(path, deeper-1); err != nil && !errors.Is(err, fs.ErrPermission) {
				return err
			}
		case info.Mode().IsRegular():
			open := func() (io.ReadCloser, error) { return os.Open(path) }
			if err := s.add(File{path, info.Size(), open}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Source) add(file File) error {
	if len(s.Files) == mostFiles {
		return fmt.Errorf("it holds more than %d files", mostFiles)
	}
	s.Files = append(s.Files, file)
	return nil
}

// isClutter recognises what macOS and editors put beside the real files.
func isClutter(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return name == "__MACOSX" || (strings.HasPrefix(name, ".") && name != ".")
	})
}

func (s *Source) addStream(ctx context.Context, stream io.Reader) error {
	content, err := s.spool(ctx, stream)
	if err != nil {
		return err
	}
	return s.addContent(ctx, content)
}

func (s *Source) addContent(ctx context.Context, content *io.SectionReader) error {
	const tarMagicAt = 257
	file := sectionFile(s.Path, content)
	stream, err := file.open()
	if err != nil {
		return err
	}
	defer stream.Close()
	start, _ := stream.buffered.Peek(tarMagicAt + 6) // A fault shows again when the file is read.
	switch magic := string(start); {
	case strings.HasPrefix(magic, "PK\x03\x04"), strings.HasPrefix(magic, "PK\x05\x06"):
		return s.addZip(content)
	case len(magic) > tarMagicAt && slices.Contains([]string{"ustar\x00", "ustar "}, magic[tarMagicAt:]):
		return s.addTar(ctx, stream)
	default:
		s.Single = true
		return s.add(file)
	}
}

func (s *Source) addZip(content *io.SectionReader) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return fmt.Errorf("the zip is truncated or damaged: %w", err)
	}
	for _, member := range archive.File {
		name := strings.ReplaceAll(member.Name, `\`, "/")
		if name == "xl/workbook.xml" || name == "META-INF/manifest.xml" {
			return errors.New("it is a spreadsheet workbook; save the sheet as CSV first")
		}
		if strings.HasSuffix(name, "/") || isClutter(name) {
			continue
		}
		if err := s.add(File{s.memberName(name), int64(member.UncompressedSize64), member.Open}); err != nil {
			return err
		}
	}
	return nil
}

// addTar unpacks the archive into one temporary file, since a tar can be read from its start only.
func (s *Source) addTar(ctx context.Context, stream io.Reader) error {
	content, err := s.spool(ctx, stream)
	if err != nil {
		return explain(err)
	}
	archive := tar.NewReader(content)
	for {
		member, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return explain(err)
		}
		if member.Typeflag != tar.TypeReg || isClutter(member.Name) {
			continue
		}
		offset, _ := content.Seek(0, io.SeekCurrent)
		file := sectionFile(s.memberName(member.Name), io.NewSectionReader(content, offset, member.Size))
		if err := s.add(file); err != nil {
			return err
		}
	}
}

func (s *Source) memberName(name string) string {
	return s.Path + "/" + strings.Map(func(r rune) rune { return max(r, ' ') }, strings.TrimPrefix(name, "./"))
}
