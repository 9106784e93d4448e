//go:build unix

package main

import (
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
	corpusOfToys(t, "--hook", stopsRed, "--claim", "reading").exits(0, "left out by the flags: 3")
	corpusOfToys(t, "--hook", stopsRed, "--shard", "1/2").exits(0, "left out by the flags: 2")
	invoke(t, "contracts", "--hook", ":", "--id", "payload-empty").exits(1, "left out by the flags: ")
	if whole := corpusOfToys(t, "--hook", stopsRed).exits(0).stdout; strings.Contains(whole, "left out") {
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
