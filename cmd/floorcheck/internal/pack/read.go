package pack

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/verify"
)

var errTooLarge = fmt.Errorf("it holds more than the limit of %d MiB", MaxSize>>20)

// Parse checks a pack's file and returns what it holds.
func Parse(raw []byte, cache *Cache) (*Pack, error) {
	if !bytes.HasPrefix(raw, []byte("\x1f\x8b")) {
		return nil, errors.New("it is not a pack, since it is no gzip file; write one with 'floorcheck collect'")
	}
	r := &reader{limit: &io.LimitedReader{R: &memberReader{cache: cache, rest: raw}, N: MaxSize + 1}}
	r.archive = tar.NewReader(r.limit)
	p, err := r.pack()
	if r.limit.N == 0 {
		return nil, errTooLarge
	}
	return p, err
}

// Begins reports whether a file begins as a pack does.
func Begins(file io.Reader) bool {
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return false
	}
	header, err := tar.NewReader(unzipped).Next()
	return err == nil && header.Name == manifestName
}

type reader struct {
	limit   *io.LimitedReader
	archive *tar.Reader
}

func (r *reader) pack() (*Pack, error) {
	name, text, err := r.next(maxManifest)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if name != manifestName {
		return nil, errors.New("it is not a pack, since it does not begin with " + manifestName + "; write one with 'floorcheck collect'")
	}
	m, err := parseManifest(text)
	if err != nil {
		return nil, err
	}
	p := &Pack{Header: m.Header}
	if p.Entries, err = m.entries(); err != nil {
		return nil, fmt.Errorf("its manifest is invalid: %w", err)
	}
	for _, f := range m.Files {
		if f.Stored != "" {
			if err := r.fill(p.Entries[f.Path], f); err != nil {
				return nil, err
			}
		}
	}
	return p, r.end()
}

// fill reads the next file, since they come in the manifest's order.
func (r *reader) fill(e *disk.Entry, f file) error {
	name, contents, err := r.next(MaxSize)
	switch {
	case errors.Is(err, io.EOF):
		return fmt.Errorf("it was altered: it lacks %.200q, which its manifest lists", f.Path)
	case err != nil:
		return err
	case name != filesFolder+f.Path:
		return fmt.Errorf("it was altered: it holds %.200q where its manifest lists %.200q", name, f.Path)
	case digestOf(contents) != f.Stored, f.Stored == f.Digest && int64(len(contents)) != f.Size:
		return fmt.Errorf("it was altered: %.200q does not match its manifest", f.Path)
	}
	e.Opened, e.Contents = true, contents
	return nil
}

func (r *reader) next(limit int64) (name string, contents []byte, err error) {
	header, err := r.archive.Next()
	switch {
	case errors.Is(err, io.EOF):
		return "", nil, err
	case err != nil:
		return "", nil, fmt.Errorf("it is damaged: %w", err)
	case header.Typeflag != tar.TypeReg:
		return "", nil, fmt.Errorf("it holds %.200q, which is a link or some other thing that is no plain file", header.Name)
	case !validPath("/" + header.Name):
		return "", nil, fmt.Errorf("it holds %.200q, which is no plain path inside the pack", header.Name)
	case header.Size > limit:
		return "", nil, fmt.Errorf("%.200q is larger than the limit of %d MiB", header.Name, limit>>20)
	case header.Size >= r.limit.N:
		return "", nil, errTooLarge
	}
	before := r.limit.N
	contents = make([]byte, header.Size)
	if _, err := io.ReadFull(r.archive, contents); err != nil {
		return "", nil, fmt.Errorf("it is damaged: %w", io.ErrUnexpectedEOF)
	}
	r.limit.N = before - header.Size // a sparse file takes fewer bytes than it gives
	return header.Name, contents, nil
}

// end reads on, so that gzip checks its sum and nothing rides along unseen.
func (r *reader) end() error {
	if name, _, err := r.next(MaxSize); err == nil {
		return fmt.Errorf("it was altered: it holds %.200q, which its manifest does not list", name)
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	const maxPadding = 1 << 20
	rest, err := io.ReadAll(io.LimitReader(r.limit, maxPadding))
	if err != nil {
		return fmt.Errorf("it is damaged: %w", err)
	}
	if len(rest) == maxPadding || len(bytes.Trim(rest, "\x00")) > 0 {
		return errors.New("it was altered: something follows its last file")
	}
	return nil
}

// parseManifest reads the version first, so that a newer pack is refused for that and not for its keys.
func parseManifest(text []byte) (m manifest, err error) {
	var head struct {
		Version int `json:"pack_version"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return m, fmt.Errorf("its manifest is invalid: %w", err)
	}
	if head.Version != Version {
		return m, fmt.Errorf("it has version %d, and this floorcheck reads version %d", head.Version, Version)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&m); err == nil {
		err = m.validate()
	}
	if err != nil {
		return m, fmt.Errorf("its manifest is invalid: %w", err)
	}
	return m, nil
}

const maxMounts = 10_000

func (h *Header) validate() error {
	if h.Time.IsZero() || h.Machine.Host == "" {
		return errors.New("it lacks the time or the host")
	}
	if len(h.Scope.Mounts) > maxMounts {
		return fmt.Errorf("it has more than %d mounts", maxMounts)
	}
	paths := []string{h.Scope.Home, h.Scope.Project}
	if h.Collector != nil {
		paths = append(paths, h.Collector.Home, h.Collector.Folder)
	}
	paths = slices.DeleteFunc(paths, func(p string) bool { return p == "" })
	for _, m := range h.Scope.Mounts {
		paths = append(paths, m.Name, m.Path)
	}
	if i := slices.IndexFunc(paths, func(p string) bool { return !validPath(p) }); i >= 0 {
		return badPath(paths[i])
	}
	if slices.ContainsFunc(h.Changed, func(o Outcome) bool { return !o.Status.Valid() || !slices.Contains(verify.Kinds(), o.Kind) }) {
		return errors.New("a changed result lacks its kind or its status")
	}
	return h.Run.validate()
}

func (r *Run) validate() error {
	if r == nil {
		return nil
	}
	invalid := func(f verify.Finding) bool { return f.ID == "" || !f.Status.Valid() }
	if slices.ContainsFunc(r.Hooks, func(h HookRun) bool { return len(h.Findings) == 0 || slices.ContainsFunc(h.Findings, invalid) }) ||
		slices.ContainsFunc(r.Gates, func(g GateRun) bool { return slices.ContainsFunc(g.Failures, invalid) }) {
		return errors.New("a run has no findings, or one without an id or a status")
	}
	return nil
}

func badPath(p string) error { return fmt.Errorf("%.200q is no plain path inside the pack", p) }

func (m *manifest) entries() (map[string]*disk.Entry, error) {
	entries := make(map[string]*disk.Entry, len(m.Files)+len(m.Absent))
	var err error
	add := func(name string, e *disk.Entry) {
		if !validPath(name) {
			err = badPath(name)
		} else if entries[name] != nil {
			err = fmt.Errorf("it lists %.200q twice", name)
		}
		entries[name] = e
	}
	for _, f := range m.Files {
		e, invalid := f.entry()
		if invalid != nil {
			return nil, fmt.Errorf("%.200q %w", f.Path, invalid)
		}
		add(f.Path, e)
	}
	for _, u := range m.Unreadable {
		if e := entries[u.Path]; e != nil && e.Info != nil {
			e.Opened, e.OpenErr = true, errors.New(u.Reason)
		} else {
			add(u.Path, &disk.Entry{Err: errors.New(u.Reason)})
		}
	}
	absent := &disk.Entry{Err: disk.ErrAbsent}
	for _, name := range m.Absent {
		add(name, absent)
	}
	return entries, err
}

var digestForm = regexp.MustCompile(`^(sha256:[0-9a-f]{64})?$`)

func (f file) entry() (*disk.Entry, error) {
	kind, known := map[fileType]fs.FileMode{regular: 0, folder: fs.ModeDir, link: fs.ModeSymlink, other: fs.ModeIrregular}[f.Type]
	bits, err := strconv.ParseUint(f.Mode, 8, 12)
	switch {
	case !known || err != nil || f.Size < 0:
		return nil, errors.New("has no valid type, mode or size")
	case (f.Type == link) != (f.Target != ""), f.Type != folder && f.Names != nil, f.Stored != "" && (f.Type != regular || f.Digest == ""),
		!digestForm.MatchString(f.Digest):
		return nil, errors.New("has fields that do not fit its type")
	case f.Type == link && leaves(f.Path, f.Target):
		return nil, errors.New("is a link that leaves the pack")
	case slices.ContainsFunc(f.Names, func(name string) bool { return strings.Contains(name, "/") || !validPath("/"+name) || name == "" }):
		return nil, errors.New("lists a name that leaves it")
	}
	if bits&stickyBit != 0 {
		kind |= fs.ModeSticky
	}
	e := &disk.Entry{Info: fileInfo{f, kind | fs.FileMode(bits).Perm()}, Target: f.Target, Opened: f.Names != nil, Names: f.Names}
	if f.Digest != f.Stored {
		e.Original = f.Digest
	}
	return e, nil
}

// A fileInfo describes a file as it was on its machine.
type fileInfo struct {
	file
	mode fs.FileMode
}

func (i fileInfo) Name() string       { return path.Base(i.Path) }
func (i fileInfo) Size() int64        { return i.file.Size }
func (i fileInfo) Mode() fs.FileMode  { return i.mode }
func (i fileInfo) ModTime() time.Time { return time.Time{} }
func (i fileInfo) IsDir() bool        { return i.mode.IsDir() }

func (i fileInfo) Sys() any {
	if i.Owner == nil {
		return nil
	}
	return *i.Owner
}
