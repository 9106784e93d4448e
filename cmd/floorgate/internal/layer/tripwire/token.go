package tripwire

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/enumerate"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/layer/tripwire/ledger"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/effect"
)

// Lifetime is how long an entry approves its command.
const Lifetime = 15 * time.Minute

// clockSlack allows for filesystems that round a modification time up.
const clockSlack = 2 * time.Second

const blanks = " \t\r\n"

var errNoToken = errors.New("no token")

// cutToken parts a command from the comment that ends it.
func cutToken(command string) (body, id string, err error) {
	command = strings.Trim(command, blanks)
	at := strings.LastIndex(command, ledger.TokenMark)
	if at < 0 {
		return command, "", errNoToken
	}
	id = command[at+len(ledger.TokenMark):]
	before, isComment := strings.CutSuffix(strings.TrimRight(command[:at], " \t"), "#")
	body = strings.TrimRight(before, blanks)
	// A backslash or a lone backtick would escape the blank, and the comment would be an argument.
	escaped := len(before) == len(body)+1 &&
		(strings.HasSuffix(body, `\`) || strings.HasSuffix(body, "`") && strings.Count(body, "`")%2 == 1)
	if !isComment || body == before || escaped || strings.ContainsAny(id, blanks) {
		return command, "", errors.New("it must be a comment of its own, at the very end of the command")
	}
	if err := ledger.CheckID(id); err != nil {
		return command, "", err
	}
	return body, id, nil
}

// WithoutToken returns a command without its trailing token, if it has one.
func WithoutToken(command string) string {
	if body, _, err := cutToken(command); err == nil {
		return body
	}
	return command
}

// WithToken returns the command to rerun.
func WithToken(command, id string) string {
	separator := " "
	switch {
	case strings.HasSuffix(command, `\`) || strings.HasSuffix(command, "`"):
		separator = "  "
	case strings.Contains(command, "\n"): // the last line may end a here-document
		separator = "\n"
	}
	return command + separator + "# " + ledger.TokenMark + id
}

// Fresh says why an entry that was written at a given time approves nothing now.
func Fresh(written, now time.Time) error {
	switch age := now.Sub(written); {
	case age < -clockSlack:
		return errors.New("the entry is dated ahead")
	case age >= Lifetime:
		return fmt.Errorf("the entry is %.0f minutes old or more", Lifetime.Minutes())
	}
	return nil
}

// approval says why a command's token does not approve it.
func approval(c Call, plan Plan, w World) error {
	body, id, err := cutToken(c.Command)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(c.Effects.Unread(), func(d effect.LostTrack) bool {
		return d.Depth == 0 && strings.HasSuffix(strings.TrimRight(d.Text, blanks), id)
	}) {
		return errors.New("the command cannot be read to its end, so the token may be no comment")
	}
	entry, err := w.Entry(id)
	if err != nil {
		return err
	}
	if err := Fresh(entry.Written, w.Now); err != nil {
		return err
	}
	if !entry.Names(body) {
		return errors.New("the entry does not name this very command")
	}
	if entry.Folder != "" && !sameFolder(w.Disk, c, entry.Folder) {
		return fmt.Errorf("the entry is for the folder %s", entry.Folder)
	}
	return recheck(c, plan, entry, w)
}

func sameFolder(disk enumerate.Filesystem, c Call, folder string) bool {
	if folder == "~" || strings.HasPrefix(folder, "~/") {
		folder = c.Home + folder[1:]
	}
	return filepath.Clean(folder) == filepath.Clean(c.Dir) || realPath(disk, folder) == realPath(disk, c.Dir)
}

func realPath(disk enumerate.Filesystem, p string) string {
	if resolved, err := disk.Real(p); err == nil {
		return resolved
	}
	return p
}

// Spellings returns a function that gives the ways in which a person would write a resolved path.
func Spellings(disk enumerate.Filesystem, dir, home string) func(path string) []string {
	realDir, realHome := realPath(disk, dir), realPath(disk, home)
	return func(p string) []string {
		all := []string{p}
		if rest, ok := strings.CutPrefix(p, realDir+"/"); ok {
			all = append(all, rest, dir+"/"+rest)
		}
		if rest, ok := strings.CutPrefix(p, realHome+"/"); ok && home != "" {
			all = append(all, "~/"+rest, home+"/"+rest)
		}
		for _, spelling := range all {
			if native := filepath.FromSlash(spelling); native != spelling {
				all = append(all, native)
			}
		}
		return all
	}
}
