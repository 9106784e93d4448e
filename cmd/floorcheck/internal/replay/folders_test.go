//go:build unix

package replay

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFoldersAndPathsMoveTogether(t *testing.T) {
	base := filepath.ToSlash(t.TempDir())
	s := folderMover{root: base + "/R", tempRoot: base + "/T"}
	for _, c := range []struct {
		hookInput
		want [4]string // command, home, project, folder
	}{
		{hookInput{command: "ls /home/user"}, [4]string{"ls /home/user", "R/home/user", "R/home/user/code/project", "R/home/user/code/project"}},
		{
			hookInput{`ls /Users/ann "/Users/ann/p/x" d=/Users/ann/ /Users/anna /x/Users/ann /Users`, "/Users/ann/p/web", "/Users/ann/p"},
			[4]string{`ls R/Users/ann "R/Users/ann/p/x" d=R/Users/ann/ /Users/anna /x/Users/ann /Users`, "R/Users/ann", "R/Users/ann/p", "R/Users/ann/p/web"},
		},
		{hookInput{command: `ls /srv/my\ app/a /srv/other`, dir: "/srv/my app/"}, [4]string{`ls R/srv/my\ app/a /srv/other`, "R/home/user", "R/srv/my app", "R/srv/my app"}},
		{hookInput{"ls /tmp/w/a /tmp/v", "/tmp/w", "/root/p"}, [4]string{"ls T/tmp/w/a /tmp/v", "R/root", "R/root/p", "T/tmp/w"}},
		{hookInput{command: "ls {{home}}", dir: "/../../home/b/.."}, [4]string{"ls {{home}}", "R/home/user", "R/home", "R/home"}},
		{hookInput{"ls /", "../../out", `C:\p`}, [4]string{"ls /", "R/home/user", "R/home/user/code/project", "R/home/user/code/project"}},
	} {
		call := s.call(c.hookInput)
		err := makeFolders(call)
		got := [4]string{call.Command, call.Home, call.Project, call.Dir}
		for i := range got {
			got[i] = strings.ReplaceAll(got[i], base+"/", "")
		}
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
		if back := s.restore(call.Command); back != c.command {
			t.Errorf("%q is restored as %q", c.command, back)
		}
	}
}
