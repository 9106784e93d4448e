package report

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/attest"
)

func writeInToto(out io.Writer, r *Report) error {
	path, err := os.Executable()
	var self []byte
	if err == nil {
		self, err = os.ReadFile(path)
	}
	if err != nil {
		return fmt.Errorf("a statement names floorcheck by its digest, and floorcheck cannot read itself: %w", err)
	}
	run := attest.Run{Conditions: r.Conditions, Checker: verify.NewInput("", path, self).Digest, Inputs: r.Inputs, Results: r.Results}
	run.Command, run.Version, run.Platform = r.Tool.Command, r.Tool.Version, runtime.GOOS+"/"+runtime.GOARCH
	statement, err := attest.Write(run)
	if err != nil {
		return err
	}
	return writeJSON(out, json.RawMessage(statement))
}
