package files

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/flate"
)

// ZipMagic starts a zip, and so a workbook.
const ZipMagic = "PK\x03\x04"

// OpenZip opens a zip, unless it would unpack without end.
func OpenZip(content *io.SectionReader) (*zip.Reader, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, fmt.Errorf("the zip is truncated or damaged: %w", err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	var unpacked int64
	for _, member := range archive.File {
		unpacked += int64(min(member.UncompressedSize64, 1<<40))
	}
	return archive, CheckUnpacked(unpacked, content.Size())
}

// addUnzipped adds the files in a zip, and any other file as it is.
func (s *Source) addUnzipped(file File) error {
	if !strings.EqualFold(filepath.Ext(file.Name), ".zip") {
		return s.add(file)
	}
	content, err := file.OpenAt()
	if err != nil {
		return err
	}
	s.cleanup = append(s.cleanup, content.Close)
	return s.addZip(file, content.SectionReader)
}

func (s *Source) addZip(file File, content *io.SectionReader) error {
	archive, err := OpenZip(content)
	if err != nil {
		return err
	}
	for _, member := range archive.File {
		switch member.Name {
		case "xl/workbook.xml":
			s.Single = file.Name == s.Path
			return s.add(file)
		case "META-INF/manifest.xml", "xl/workbook.bin":
			return errors.New("it is a workbook of another kind than xlsx; save it as xlsx or CSV first")
		}
	}
	return s.addAll(archive, file.Name, AnyDepth)
}

func (s *Source) addTar(ctx context.Context, file File) error {
	file, err := s.Unpack(ctx, file)
	if err != nil {
		return err
	}
	content, err := file.OpenAt()
	if err != nil {
		return err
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
		if member.Typeflag != tar.TypeReg || isHidden(member.Name) {
			continue
		}
		offset, _ := content.Seek(0, io.SeekCurrent)
		file := sectionFile(memberName(s.Path, member.Name), io.NewSectionReader(content, offset, member.Size))
		if err := s.add(file); err != nil {
			return err
		}
	}
}

func memberName(path, name string) string {
	return strings.TrimSuffix(path, "/") + "/" + strings.Map(func(r rune) rune { return max(r, ' ') }, strings.TrimPrefix(name, "./"))
}
