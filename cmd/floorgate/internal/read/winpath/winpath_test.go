package winpath

import (
	"testing"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/read/word"
)

func TestAbsolute(t *testing.T) {
	for _, c := range [][3]string{
		{"C:/work", `a\..\b.`, "C:/work/b"}, {"C:/work", `..\..\..`, "C:/"}, {"C:/work", `\x`, "C:/x"},
		{"C:/work", `c:x`, "C:/work/x"}, {"C:/work", `d:x`, "D:/x"}, {"C:/work", `~\x`, "C:/Users/dev/x"},
		{"C:/work", `\\?\UNC\s\t\u`, "//s/t/u"}, {"C:/work", `\\.\d:\x`, "D:/x"}, {"//s/t/u", `..\..`, "//s/t/"},
		{"C:/work", `Registry::HKEY_USERS\x`, ""}, {"C:/work", `Env:\x`, ""}, {"C:/work", `Mine:\x`, word.Unknown + "/x"},
		{"/work", `a\..\b\`, "/work/a/../b/"}, {"/work", "//etc/x", "/etc/x"}, {word.Unknown, "x", word.Unknown + "/x"},
	} {
		if got := Absolute(&edges.Load().Delete.Windows, c[0], "C:/Users/dev", c[1]); got != c[2] {
			t.Errorf("%q from %q: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}
