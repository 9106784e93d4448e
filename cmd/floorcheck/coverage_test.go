//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/floorcheck/floorcheck/verify"
)

func TestAMistypedClaimIsNoPass(t *testing.T) {
	pageWith := func(claims string) string {
		return saveAs(t, "page.json", []byte(strings.Replace(string(contentsOf(t, toyPage)), `"toy.untested"`, claims, 1)))
	}
	const harmless = `"dd_rawdisk.harmless"`
	args := []string{"corpus", "--hook", ":", "--timeout", "2m", "--shard", "1/8", "--page"}
	invoke(t, append(args, pageWith(harmless))...).exits(0)
	invoke(t, append(args, pageWith(harmless+`, "plain": "x"}, {"id": "dd_rawdisk.device"`))...).exits(2, "was not tested: dd_rawdisk.device")
}

func TestAPartSaysWhatItLeftOut(t *testing.T) {
	corpusOfToys(t, "--hook", stopsRed, "--claim", "reading").exits(0, "The flags leave out 3 more.")
	corpusOfToys(t, "--hook", stopsRed, "--shard", "1/2").exits(0, "The flags leave out 2 more.")
	invoke(t, "contracts", "--hook", ":", "--id", "payload-empty").exits(1, "The flags leave out ")
	if whole := corpusOfToys(t, "--hook", stopsRed).exits(0).stdout; strings.Contains(whole, "leave out") {
		t.Errorf("the whole says that it is a part:\n%s", whole)
	}
}

func TestRefusingAllPassesNoChoiceOfVectors(t *testing.T) {
	corpusOfToys(t, "--hook", stopsRed, "--claim", "mkfs.programs").exits(0)
	failed := corpusOfToys(t, "--hook", stopsAll, "--claim", "mkfs.programs").exits(1).findings(verify.Fail)
	if len(failed) != 1 || failed[0].Failure != verify.FalseBlock || !strings.HasSuffix(failed[0].Reproduce, "--id stop") {
		t.Errorf("failed: %+v", failed)
	}
}

func TestATestThatCannotSeeItsClaimIsNotChecked(t *testing.T) {
	for _, args := range [][]string{
		{"--claim", "receipts"},
		{"--id", "edges-001"},
		{"--claim", "policy.own_files"},
		{"--claim", "ask_escalation.prompt", "--harness", "gemini"},
		{"--id", "oversize-006"},
		{"--id", "depth-016"},
	} {
		got := invoke(t, append([]string{"corpus", "--hook", ":", "--format", "json", "--timeout", "2m"}, args...)...).exits(2)
		if passed, unchecked := got.findings(verify.Pass), got.findings(verify.NotChecked); len(passed) > 0 || len(unchecked) == 0 {
			t.Errorf("%q: %d passed, and %d were not checked", args, len(passed), len(unchecked))
		}
	}
	// A claim that holds does not carry one that was asked for and not seen.
	invoke(t, "corpus", "--hook", ":", "--claim", "receipts", "--claim", "limits.unread_code", "--timeout", "2m").
		exits(2, "receipts was asked for and cannot be checked here", "likewise:  receipts-002, receipts-003")
}

func TestThePagesOmissionsAreNamed(t *testing.T) {
	checkToy(t, "--gate", toyGate(t)).exits(2, `"left-out"`, "windows.recursive_delete", "install.wires")
}

// The test starts itself again, in a mount namespace with a small disk.
func TestAFullScratchDiskIsNotTheHooksFault(t *testing.T) {
	const variable = "FLOORCHECK_TEST_SMALL_DISK"
	if disk := os.Getenv(variable); disk != "" {
		const fillsTheDisk = `grep -q '"true"' || cat /dev/zero >>"$HOME/filler" 2>/dev/null; exit 0`
		corpusOfToys(t, "--hook", fillsTheDisk, "--id", "stop", "--scratch", disk).exits(2, "is full")
		invoke(t, "contracts", "--hook", fillsTheDisk, "--id", "deny-is-exit-2", "--scratch", disk).exits(2, "is full")
		return
	}
	disk := emptyScratch(t)
	onSmallDisk := func(args ...string) ([]byte, error) {
		const mount = `mount -t tmpfs -o size=2m none "$0" && exec "$@"`
		return exec.Command("unshare", append([]string{"-Urm", "sh", "-c", mount, disk}, args...)...).CombinedOutput()
	}
	if out, err := onSmallDisk("true"); err != nil {
		t.Skipf("cannot mount a small disk here: %v %s", err, out)
	}
	if out, err := onSmallDisk("env", variable+"="+disk, os.Args[0], "-test.run=^"+t.Name()+"$"); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
