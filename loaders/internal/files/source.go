// Package files opens what a user names as a source: a file, a pipe, a folder or an archive, compressed or not.
package files

import (
	"archive/zip"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
)

// mostFiles bounds the search of a folder or an archive.
const mostFiles = 10_000

// AnyDepth is the depth that takes in every subfolder.
const AnyDepth = math.MaxInt

// Source is the files under one path. Each can be read any number of times until Close.
type Source struct {
	Path  string
	Files []File
	// Single is true if the path is a file by itself, and no folder or archive.
	Single  bool
	cleanup []func() error
}

// Open lists the files at path, and in so many levels of a folder's subfolders. If path is "-", the source is stdin.
func Open(ctx context.Context, path string, stdin io.Reader, depth int) (*Source, error) {
	source := &Source{Path: path}
	if err := source.list(ctx, stdin, depth); err != nil {
		return nil, source.failed(source.Path, err)
	}
	return source, nil
}

// OpenAll lists the files that the paths name, and all that lie in those that are folders.
func OpenAll(paths []string) (*Source, error) {
	source := &Source{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			err = source.addAll(os.DirFS(path), path, AnyDepth)
		} else if err == nil {
			err = source.addUnzipped(File{path, info.Size(), func() (io.ReadCloser, error) { return os.Open(path) }})
		}
		if err != nil {
			return nil, source.failed(path, err)
		}
	}
	return source, nil
}

func (s *Source) failed(path string, err error) error {
	s.Close()
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && pathError.Path == path {
		err = pathError.Err
	}
	return fmt.Errorf("open %s: %w", path, err)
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

func (s *Source) list(ctx context.Context, stdin io.Reader, depth int) error {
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
		return s.addAll(os.DirFS(s.Path), s.Path, depth)
	case info.Mode().IsRegular():
		return s.addContent(ctx, io.NewSectionReader(file, 0, info.Size()))
	default:
		return s.addStream(ctx, file)
	}
}

// addAll looks into so many levels of subfolders too, as unpacking an archive often makes one.
func (s *Source) addAll(folder fs.FS, path string, depth int) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrPermission) && name != "." && depth != AnyDepth:
			return nil
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (isHidden(name) || strings.Count(name, "/") >= depth):
			return fs.SkipDir
		}
		if info, _ := fs.Stat(folder, name); info != nil && info.Mode().IsRegular() && !isHidden(name) {
			file := File{memberName(path, name), info.Size(), func() (io.ReadCloser, error) { return folder.Open(name) }}
			if _, isInZip := folder.(*zip.Reader); depth == AnyDepth && !isInZip {
				return s.addUnzipped(file)
			}
			return s.add(file)
		}
		return nil
	})
}

func (s *Source) add(file File) error {
	if len(s.Files) == mostFiles {
		return fmt.Errorf("it holds more than %d files", mostFiles)
	}
	s.Files = append(s.Files, file)
	return nil
}

// isHidden recognises what macOS, editors and Spark put beside the real files.
func isHidden(path string) bool {
	return slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool {
		return slices.Contains([]string{"__MACOSX", "_SUCCESS", "_metadata", "_common_metadata", "Thumbs.db"}, name) ||
			strings.HasPrefix(name, "~$") || (strings.HasPrefix(name, ".") && name != ".")
	})
}

func (s *Source) addStream(ctx context.Context, stream io.Reader) error {
	content, err := s.spool(ctx, func(to *bufio.Writer) error {
		_, err := io.Copy(to, stream)
		return err
	})
	if err != nil {
		return err
	}
	return s.addContent(ctx, content)
}

func (s *Source) addContent(ctx context.Context, content *io.SectionReader) error {
	const tarMagicAt = 257
	file := sectionFile(s.Path, content)
	switch magic := file.Start(); {
	case strings.HasPrefix(magic, ZipMagic), strings.HasPrefix(magic, "PK\x05\x06"):
		return s.addZip(file, content)
	case len(magic) > tarMagicAt+6 && slices.Contains([]string{"ustar\x00", "ustar "}, magic[tarMagicAt:][:6]):
		return s.addTar(ctx, file)
	default:
		s.Single = true
		return s.add(file)
	}
}
