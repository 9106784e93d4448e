package origin

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
	"github.com/floorcheck/floorcheck/verify"
)

const pageName = "floor-claims.json"

// checksums is the content of one release.
type checksums []checksum

type checksum struct{ digest, name string }

var lineBreak = regexp.MustCompile(`\r\n?|\n`)

// The two forms that sha256sum and shasum write.
var (
	plainLine  = regexp.MustCompile(`^([0-9a-fA-F]{64})[ \t]+\*?(.+)$`)
	taggedLine = regexp.MustCompile(`^SHA256 \((.+)\) = ([0-9a-fA-F]{64})$`)
)

func parseChecksums(raw []byte) (checksums, error) {
	text, err := textfile.Decode(raw)
	if err != nil {
		return nil, err
	}
	var list checksums
	for i, line := range lineBreak.Split(string(text), -1) {
		line = strings.TrimSpace(line)
		if m := plainLine.FindStringSubmatch(line); m != nil {
			list = append(list, checksum{strings.ToLower(m[1]), m[2]})
		} else if m := taggedLine.FindStringSubmatch(line); m != nil {
			list = append(list, checksum{strings.ToLower(m[2]), m[1]})
		} else if line != "" && line[0] != '#' {
			return nil, fmt.Errorf("line %d is not a SHA-256 digest and a file name", i+1)
		}
	}
	if list == nil {
		return nil, errors.New("it lists no file")
	}
	return list, nil
}

// find returns the name under which content is listed, whatever it is called now.
func (c checksums) find(content []byte) (string, bool) {
	digest := fmt.Sprintf("%x", sha256.Sum256(content))
	if i := slices.IndexFunc(c, func(entry checksum) bool { return entry.digest == digest }); i >= 0 {
		return c[i].name, true
	}
	return "", false
}

// listed requires the file to be in checksums whose signature holds.
func (e *evidence) listed(text []byte, file File) checksums {
	list, err := parseChecksums(text)
	if err != nil {
		e.giveUp("checksums", "the signed file is not a list of checksums", err, "")
		return nil
	}
	name, ok := list.find(file.Bytes)
	if !ok {
		e.fail("checksums", "the file is not in the signed release", fmt.Errorf("the signed checksums do not list sha256:%x", sha256.Sum256(file.Bytes)),
			"The file was changed, or the checksums belong to another release.")
		return nil
	}
	e.pass(verify.Finding{ID: "checksums", Detail: "listed as " + name}, "released as "+name)
	return list
}

// page requires the page to be the release's own, if the release has one. A
// signature of its own would not do: every version's page would have one.
func (e *evidence) page(released checksums, page File) {
	isPage := func(entry checksum) bool {
		name := path.Base(filepath.ToSlash(entry.name))
		return name == pageName || name == filepath.Base(page.Path)
	}
	if name, ok := released.find(page.Bytes); ok {
		e.pass(verify.Finding{ID: "page", Detail: "listed as " + name}, "the page is this release's")
	} else if i := slices.IndexFunc(released, isPage); i >= 0 {
		e.fail("page", "the page is from another version, or was edited",
			fmt.Errorf("the release signs the page sha256:%s, and this one is sha256:%x", released[i].digest, sha256.Sum256(page.Bytes)),
			"Pass the page that came with the binary, unchanged, with --page.")
	} else if e.pageAttested {
		e.pass(verify.Finding{ID: "page", Detail: "named by the signed statement"}, "the page is the one that it was checked against")
	} else {
		e.leaveOut("page", "The signature does not cover a claims page, so nothing shows that this page was released with this binary.")
	}
}
