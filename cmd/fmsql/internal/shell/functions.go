package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/fmsql/fmsql/sqlext/direct"
	"github.com/fmsql/fmsql/value"
)

// Open opens a database with fmsql's functions, and with those that sqlite3's shell adds to SQLite.
func Open(path string, access direct.Mode) (*direct.Conn, error) {
	conn, err := direct.Open(path, access)
	if err != nil {
		return nil, err
	}
	err = conn.Define(series())
	for _, function := range append(mathematics(), regexpMatch(),
		direct.Scalar{Name: "readfile", MinArgs: 1, MaxArgs: 1, Access: direct.DirectOnly, Call: readFile},
		direct.Scalar{Name: "writefile", MinArgs: 2, MaxArgs: 2, Access: direct.DirectOnly, Call: writeFile}) {
		err = errors.Join(err, conn.Define(function))
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func readFile(call *direct.Call, args []value.Value) (value.Value, error) {
	path := args[0].Clone().String()
	info, err := os.Stat(path)
	switch {
	case args[0].Kind == value.Null || errors.Is(err, fs.ErrNotExist):
		return value.Value{}, nil
	case err == nil && info.Size() > int64(call.Conn.LengthLimit()):
		return value.Value{}, fmt.Errorf("read %s: it is larger than a blob, %d bytes", path, call.Conn.LengthLimit())
	}
	content, err := os.ReadFile(path)
	return value.Bytes(string(content)), err
}

func writeFile(call *direct.Call, args []value.Value) (value.Value, error) {
	if args[0].Kind == value.Null {
		return value.Value{}, nil
	}
	path, content := args[0].Clone().String(), choose(args[1].Kind == value.Null, "", args[1].String())
	if err := refuseDatabase(call.Conn, path); err != nil {
		return value.Value{}, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return value.Value{}, err
	}
	return value.Int(int64(len(content))), os.WriteFile(path, []byte(content), 0o666)
}

// refuseDatabase keeps a slip of the hand from writing over a database that is in use.
func refuseDatabase(conn *direct.Conn, path string) error {
	schemas, _ := conn.Schemas() // a file that is no database has nothing to lose
	for _, schema := range schemas {
		if file, _ := conn.Filename(schema); IsSameFile(file, path) {
			return fmt.Errorf("write to %s: it is an open database", path)
		}
	}
	return nil
}

// IsSameFile reports whether two paths lead to one file that exists.
func IsSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// regexpMatch is the function behind the REGEXP operator.
func regexpMatch() direct.Scalar {
	var last *regexp.Regexp
	match := func(_ *direct.Call, args []value.Value) (_ value.Value, err error) {
		if args[0].Kind == value.Null || args[1].Kind == value.Null {
			return value.Value{}, nil
		}
		if last == nil || last.String() != args[0].String() {
			if last, err = regexp.Compile(args[0].Clone().String()); err != nil {
				return value.Value{}, err
			}
		}
		return value.Bool(last.MatchString(args[1].String())), nil
	}
	return direct.Scalar{Name: "regexp", MinArgs: 2, MaxArgs: 2, Access: direct.Pure, Call: match}
}
