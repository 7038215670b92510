package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"
	"unsafe"

	"github.com/fmsql/fmsql/internal/sqltext"
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/sqlext/internal/bridge"
	"github.com/fmsql/fmsql/value"
)

// chunkSize keeps a model of any size far below SQLite's limit for one blob, also as a line of a dump.
const chunkSize = 1 << 20

// Version is a model that is ready to be stored.
type Version struct {
	description *models.Description
	data        []byte
	digest      string
}

// Encode does the part of saving that needs no lock.
func Encode(model models.Model) (*Version, error) {
	data, err := models.Marshal(model)
	if err != nil {
		return nil, fmt.Errorf("encode the model: %w", err)
	}
	return &Version{model.Describe(), data, fmt.Sprintf("%x", sha256.Sum256(data))}, nil
}

// Save makes or replaces a model.
func (w *Writer) Save(model string, v *Version, summary string) error {
	name := Name{w.schema, model}
	// Decoding what is about to be stored proves that it opens, and spares the next statement the read.
	key := keyOf(w.conn, entry{Name: name, digest: v.digest})
	if _, err := shared.get(key, model, func() ([]byte, error) { return v.data, nil }); err != nil {
		return fmt.Errorf("check the new model: %w", err)
	}
	inputs, err := json.Marshal(v.description.Inputs.Names())
	if err != nil {
		return err
	}
	return w.switchRow(name, v.digest, func() error {
		if err := w.writeChunks(v); err != nil {
			return err
		}
		d := v.description
		return w.conn.Exec("REPLACE INTO "+sqltext.Qualified(w.schema, "fmsql_models")+" VALUES (?,?,?,?,?,?,?,?,?,?)",
			value.String(model), value.String(v.digest), value.Int(int64(len(v.data))), value.String(d.Family),
			value.String(string(d.Task)), value.String(string(inputs)), value.Int(int64(d.Rows)),
			value.Int(time.Now().Unix()), value.String(cmp.Or(d.Options, "{}")), value.String(summary))
	})
}

// Drop removes a model.
func (w *Writer) Drop(model string) error {
	return w.switchRow(Name{w.schema, model}, "", func() error {
		return w.conn.Exec("DELETE FROM "+catalogue(w.schema)+" WHERE name = ?", value.String(model))
	})
}

// switchRow runs a change to the catalogue, and then removes the chunks that no model has.
func (w *Writer) switchRow(name Name, digest string, change func() error) error {
	_, err := findIn(w.conn, name, func(old entry) error {
		if old.digest != digest {
			shared.evict(keyOf(w.conn, old))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	err = w.conn.Exec("DELETE FROM " + sqltext.Qualified(w.schema, "fmsql_chunks") +
		" WHERE digest NOT IN (SELECT digest FROM " + catalogue(w.schema) + ")")
	if w.inTransaction && w.conn.InTransaction() && !bridge.HasCode(err, bridge.Interrupted) {
		return nil // the switch stands, so the call has worked; the next write tries again
	}
	return err
}

// writeChunks leaves chunks that are already right alone: another model may have the same content.
func (w *Writer) writeChunks(v *Version) error {
	stored, err := readChunks(w.conn, entry{Name{Schema: w.schema}, v.digest, int64(len(v.data))})
	if err == nil && string(stored) == string(v.data) {
		return nil
	}
	table, digest := sqltext.Qualified(w.schema, "fmsql_chunks"), value.String(v.digest)
	if err := w.conn.Exec("DELETE FROM "+table+" WHERE digest = ?", digest); err != nil {
		return err
	}
	size := max(1, min(chunkSize, w.conn.LengthLimit()/2))
	for position := 0; position*size < len(v.data); position++ {
		chunk := v.data[position*size : min((position+1)*size, len(v.data))]
		data := value.Bytes(unsafe.String(&chunk[0], len(chunk)))
		if err := w.conn.Exec("INSERT INTO "+table+" VALUES (?,?,?)", digest, value.Int(int64(position)), data); err != nil {
			return err
		}
	}
	return nil
}
