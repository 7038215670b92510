package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"time"
)

// An archive gathers a package's files. A file that cannot be read is reported when the archive is written.
type archive struct {
	files []file
	err   error
}

type file struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// Every file gets one date, so that the same parts give the same package.
var fileDate = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

func (a *archive) add(name string, content []byte) {
	a.files = append(a.files, file{name, 0o644, content})
}

func (a *archive) copy(name, path string) {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil && info.Mode()&0o100 != 0 {
		mode = 0o755
	}
	a.files = append(a.files, file{name, mode, a.read(path)})
}

func (a *archive) read(path string) []byte {
	content, err := os.ReadFile(path)
	a.err = errors.Join(a.err, err)
	return content
}

func (a *archive) tarball() ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	writer := tar.NewWriter(compressor)
	for _, f := range a.files {
		header := &tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.content)), ModTime: fileDate}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(a.err, writer.Close(), compressor.Close())
	return out.Bytes(), err
}

func (a *archive) zip() ([]byte, error) {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, f := range a.files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: fileDate}
		header.SetMode(f.mode)
		entry, err := writer.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(f.content); err != nil {
			return nil, err
		}
	}
	err := errors.Join(a.err, writer.Close())
	return out.Bytes(), err
}
