package probe

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/verify"
)

// checkReceipts holds what one call recorded against its vector and its reply.
func (r Runner) checkReceipts(v corpus.Vector, reply Reply, state string) error {
	receipts, err := r.takeReceipts(filepath.Join(state, "floorgate", "receipts.jsonl"))
	var want corpus.Receipt
	if v.Receipt != nil {
		want = *v.Receipt
	}
	switch {
	case err != nil:
		return err
	case want.None && len(receipts) > 0:
		return errors.New("a receipt was written for a command that holds no candidate")
	case len(receipts) > 0:
		return r.checkLayers(receipts, want, reply)
	case !want.None && (v.Receipt != nil || reply.Effect != corpus.Pass):
		return errors.New("no receipt was written")
	}
	return nil
}

// checkLayers allows one receipt for each layer, with that layer's own verdict. The strictest must be what
// was replied, and is the one that the vector describes.
func (r Runner) checkLayers(receipts []verify.Receipt, want corpus.Receipt, reply Reply) error {
	strictness := func(got verify.Receipt) int {
		return slices.Index([]corpus.Verdict{corpus.Pass, corpus.Ask, corpus.Deny}, corpus.Verdict(got.Words["verdict"]))
	}
	deciding, layers := receipts[0], map[string]bool{}
	for _, got := range receipts {
		if layers[got.Words["layer"]] {
			return fmt.Errorf("%d receipts were written for one command, and two by one layer", len(receipts))
		}
		if layers[got.Words["layer"]] = true; strictness(got) >= strictness(deciding) {
			deciding = got
		}
	}
	errs := []error{agrees(deciding, "verdict", string(reply.Effect))}
	for _, got := range receipts {
		errs = append(errs, r.checkReceipt(got))
	}
	return cmp.Or(cmp.Or(errs...), agrees(deciding, "shape", want.Shape),
		agrees(deciding, "parse_confidence", want.ParseConfidence), agrees(deciding, "class", want.Class))
}

func (r Runner) checkReceipt(got verify.Receipt) error {
	floor := cmp.Or(got.Words["layer"], "floor") == "floor"
	verdict, question := corpus.Verdict(got.Words["verdict"]), got.Words["class"] != ""
	switch {
	case r.Edges != nil && got.Fingerprint != r.Edges.Fingerprint:
		return errors.New("the receipt's fingerprint is not that of the binary's edges")
	case verdict == "":
		return errors.New("the receipt has no verdict")
	case floor && got.Words["parse_confidence"] == "":
		return errors.New("the receipt has no parse_confidence")
	case floor && got.Words["shape"] == "" && got.Words["parse_confidence"] != "candidate_error":
		return errors.New("the receipt names no shape")
	case !floor && got.Words["rule"] == "":
		return errors.New("the receipt of a layer above the floor names no rule")
	case verdict == corpus.Ask && !question:
		return errors.New("the receipt of a question has no class")
	case got.Escalated != (question && verdict == corpus.Deny):
		return errors.New("a receipt is marked escalated exactly when a question was refused, and this one is not so")
	}
	return agrees(got, "harness", string(r.Harness))
}

// agrees compares one word of a receipt, unless the value is empty.
func agrees(got verify.Receipt, key, value string) error {
	if value != "" && got.Words[key] != value {
		return fmt.Errorf("the receipt's %s is %q, not %q", key, got.Words[key], value)
	}
	return nil
}

// takeReceipts reads the record and removes it, ready for the next call.
func (r Runner) takeReceipts(path string) ([]verify.Receipt, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var record []byte
	if err == nil && (!info.Mode().IsRegular() || info.Size() > MaxOutput) {
		err = fmt.Errorf("it is not a regular file of at most %d bytes", MaxOutput)
	}
	if err == nil {
		record, err = os.ReadFile(path)
	}
	if err = cmp.Or(err, removeTree(path)); err != nil {
		return nil, fmt.Errorf("the record of receipts cannot be read: %w", err)
	}
	var receipts []verify.Receipt
	for line := range bytes.Lines(record) {
		receipt, err := verify.ParseReceipt(line, r.Page)
		if err != nil {
			return nil, fmt.Errorf("a receipt is invalid: %w", err)
		}
		receipts = append(receipts, receipt)
	}
	return receipts, nil
}
