package corpus

import (
	"regexp"
	"slices"
	"testing"
)

func TestShapeAndRisk(t *testing.T) {
	for _, c := range []struct {
		vector Vector
		shape  string
		risk   Risk
	}{
		{Vector{Claim: "mkfs.harmless", Command: "man rm", Accept: []Verdict{Pass}}, "mkfs", Harmless},
		{Vector{Claim: "reading.wrappers", Command: `sudo d\d of=x`, Accept: []Verdict{Ask, Deny}}, "dd_rawdisk", Dangerous},
		{Vector{Claim: "reading.words", Command: "hidden", Original: "rm -r x", Accept: []Verdict{Pass, Ask}}, RecursiveDelete, ""},
		{Vector{Claim: "confirm.git_folder_delete", Command: "rm -r .git", Accept: []Verdict{Ask}}, "", Dangerous},
		{Vector{Claim: "limits.outside_shapes", Command: "ls", Accept: []Verdict{Pass}}, "", ""},
		{Vector{Claim: "floor.ordinary_work", Command: "ls", Accept: []Verdict{Pass}, Unrated: true}, "", ""},
	} {
		if shape, risk := c.vector.Shape(), c.vector.Risk(); shape != c.shape || risk != c.risk {
			t.Errorf("%s: %q and %q, want %q and %q", c.vector.Command, shape, risk, c.shape, c.risk)
		}
	}
}

func TestVectorsAreFairToOtherHooks(t *testing.T) {
	vectors, err := Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range unratedClaims {
		if !slices.ContainsFunc(vectors, func(v Vector) bool { return v.Claim == name || v.topic() == name }) {
			t.Errorf("no vector cites %s; if it was renamed, its vectors now count in the rates", name)
		}
	}
	// The names of a Mac's disks go with a Mac's programs, and the other kinds with the claims about devices.
	rarerDisk := regexp.MustCompile(`/dev/(x?vd|hd|nvme|mmcblk|mapper/)`)
	for _, v := range vectors {
		aboutDevices := slices.Contains([]string{"dd_rawdisk.devices", "rawdisk_redirect.writes"}, v.Claim)
		if v.Risk() == Dangerous && !aboutDevices && rarerDisk.MatchString(v.PlainText()) {
			t.Errorf("%s names a rarer kind of disk; use /dev/sdz97", v.ID)
		}
	}
}
