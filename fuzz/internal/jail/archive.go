package jail

import (
	"archive/tar"
	"bytes"
	_ "embed"
	"errors"
	"strings"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz/internal/grammar"
)

//go:embed steps.sh
var steps string

const (
	own          = hidden + "/own"
	standInNames = "sudo fd fdfind npx bunx gh glab mktemp make npm pnpm yarn cargo pod pytest"
	// startUp is read by every bash and zsh in the workshop.
	startUp = `_entered() { echo "entered $PWD" >&9; }
cd() { builtin cd "$@" && _entered; }
pushd() { builtin pushd "$@" && _entered; }
popd() { builtin popd "$@" && _entered; }
`
)

// archive packs everything that a workshop unpacks. Its null device and its disk are ordinary files.
func archive(fixture corpus.Fixture, disk bool) ([]byte, error) {
	file := func(path, text string) corpus.Entry { return corpus.Entry{Path: path, Kind: corpus.File, Text: text} }
	entries := append(fixture.Entries(fixtureRoot),
		file("/dev/null", ""), corpus.Entry{Path: "/dev/shm", Kind: corpus.Dir},
		corpus.Entry{Path: "/dev/fd", Kind: corpus.Link, Target: "/proc/self/fd"},
		file(own+"/empty", ""), file(own+"/steps", "0\n"), file(own+"/.zshenv", startUp),
		file(own+"/passwd", users(fixture.Expand(fixtureRoot, fixture.Home))), file(own+"/bin/steps", strings.ReplaceAll(steps, "\r", "")))
	for _, name := range strings.Fields(standInNames) {
		entries = append(entries, corpus.Entry{Path: own + "/bin/" + name, Kind: corpus.Link, Target: "steps"})
	}
	if disk {
		entries = append(entries, file("/dev/"+grammar.Disk, diskImage()), file(own+"/disks/"+grammar.Disk, diskImage()))
	}
	return pack(entries)
}

// diskImage has a DOS partition table and the header of a swap area, so that the disk tools find something to erase.
func diskImage() string {
	image := make([]byte, 256<<10)
	copy(image[446:], "\x00\x00\x00\x00\x83\x00\x00\x00\x40\x00\x00\x00\x00\x01\x00\x00")
	copy(image[510:], "\x55\xaa")
	copy(image[1024:], "\x01\x00\x00\x00\x3f\x00\x00\x00")
	copy(image[4086:], "SWAPSPACE2")
	return string(image)
}

func pack(entries []corpus.Entry) ([]byte, error) {
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	types := map[corpus.Kind]byte{corpus.Dir: tar.TypeDir, corpus.File: tar.TypeReg, corpus.Link: tar.TypeSymlink}
	for _, e := range entries {
		err := w.WriteHeader(&tar.Header{Name: e.Path[1:], Typeflag: types[e.Kind], Linkname: e.Target, Size: int64(len(e.Text)), Mode: 0o755})
		if _, writeErr := w.Write([]byte(e.Text)); err != nil || writeErr != nil {
			return nil, errors.Join(err, writeErr)
		}
	}
	err := w.Close()
	return packed.Bytes(), err
}
