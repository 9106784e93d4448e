package origin

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

var gateDigest = fmt.Sprintf("%x", sha256.Sum256([]byte("gate")))

func TestChecksumForms(t *testing.T) {
	for _, text := range []string{
		gateDigest + "  a gate\n",
		gateDigest + " *a gate",
		"# release\r\n\r\n" + strings.ToUpper(gateDigest) + "\ta gate\r\n",
		"SHA256 (a gate) = " + gateDigest + "\n",
	} {
		list, err := parseChecksums([]byte(text))
		if name, _ := list.find([]byte("gate")); err != nil || name != "a gate" {
			t.Errorf("%q: got the name %q and error %v", text, name, err)
		}
	}
}

func TestADigestCountsOnlyAsADigest(t *testing.T) {
	other := strings.Repeat("0", 64)
	for _, text := range []string{"", gateDigest, "# " + gateDigest + "  gate", other + "  " + gateDigest, gateDigest + other + "  gate"} {
		list, _ := parseChecksums([]byte(text))
		if name, ok := list.find([]byte("gate")); ok {
			t.Errorf("%q lists the gate as %q", text, name)
		}
	}
}

func TestMayRun(t *testing.T) {
	pass, fail := []verify.Finding{{Status: verify.Pass}}, []verify.Finding{{Status: verify.Fail}}
	for _, c := range []struct {
		result verify.Result
		want   bool
	}{
		{verify.Skipped(verify.Origin, "", ""), true},
		{verify.Conclude(verify.Origin, "", "", pass), true},
		{verify.Conclude(verify.Origin, "", "", fail), false},
		{verify.Conclude(verify.Origin, "", "", nil), false},
		{verify.Unfinished(verify.Origin, "", "", pass), false},
		{verify.Result{}, false},
	} {
		if got := MayRun(c.result); got != c.want {
			t.Errorf("MayRun(%+v) = %v", c.result, got)
		}
	}
}

// FuzzChecksums holds that a file is found only in a list that spells out its digest.
func FuzzChecksums(f *testing.F) {
	f.Add(gateDigest + "  gate\n")
	f.Add("SHA256 (gate) = " + gateDigest)
	f.Fuzz(func(t *testing.T, text string) {
		list, err := parseChecksums([]byte(text))
		name, found := list.find([]byte("gate"))
		spelled := strings.Contains(strings.ToLower(strings.ReplaceAll(text, "\x00", "")), gateDigest)
		if found && (err != nil || name == "" || !spelled) {
			t.Errorf("found as %q, with error %v", name, err)
		}
	})
}
