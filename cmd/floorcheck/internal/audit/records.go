package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/redact"
	"github.com/floorcheck/floorcheck/cmd/internal/agents"
	"github.com/floorcheck/floorcheck/cmd/internal/agents/schema"
	"github.com/floorcheck/floorcheck/cmd/internal/disk"
	"github.com/floorcheck/floorcheck/published"
	"github.com/floorcheck/floorcheck/verify"
)

// maxRecord is the size of the largest record that is read: four times what the gate lets one grow to.
const maxRecord = 64 << 20

// An activity counts events, and keeps the time of each agent's last.
type activity struct {
	count int
	last  map[string]time.Time
}

func (a *activity) add(harness string, when time.Time) {
	if a.count++; a.last == nil {
		a.last = map[string]time.Time{}
	}
	if harness = cmp.Or(harness, "no agent"); when.After(a.last[harness]) {
		a.last[harness] = when
	}
}

func (a *activity) String() string {
	var parts []string
	for _, harness := range slices.Sorted(maps.Keys(a.last)) {
		parts = append(parts, harness+" at "+a.last[harness].UTC().Format(time.RFC3339))
	}
	if len(parts) == 0 {
		return fmt.Sprint(a.count)
	}
	return fmt.Sprintf("%d (last: %s)", a.count, strings.Join(parts, ", "))
}

// records checks the reference gate's receipts and its count of failures. They are never evidence for an agent.
func (a *auditor) records() verify.Result {
	folders := append(slices.Clone(a.user.stateFolders), a.gateEnvironment(nil).StateDir())
	slices.Sort(folders)
	var n agents.Notes
	var receipts, failures activity
	for _, dir := range slices.Compact(folders) {
		for _, name := range []string{"receipts.1.jsonl", "receipts.jsonl"} {
			if text, shown := a.readRecord(dir+"/"+name, &n, a.receiptsOnly); text != nil {
				n = append(n, checkReceipts(text, shown, a.options.Page, &receipts)...)
			}
		}
		if text, shown := a.readRecord(dir+"/fail-open.log", &n, failuresOnly); len(bytes.TrimSpace(text)) > 0 {
			countFailures(text, &failures)
			n.Add(agents.Warning, "fail-open", shown, fmt.Sprintf("Commands that ran unchecked because the gate could not run: %s.", &failures),
				"Find out why, and remove this file to reset the count.")
		}
	}
	summary := fmt.Sprintf("receipts: %s; failed open: %s", &receipts, &failures)
	result := verify.Conclude(verify.Installation, "the gate's records"+a.user.suffix, summary, findingsOf(n))
	if result.Incomplete = n.Has(agents.Inconclusive); result.Status == verify.Pass && (result.Incomplete || !n.Has(agents.OK)) {
		result.Status = verify.NotChecked
	}
	return result
}

func (a *auditor) readRecord(p string, n *agents.Notes, how redaction) (text []byte, shown string) {
	text, at, err := a.Read(p, maxRecord)
	a.gather(at, how)
	if err != nil && !disk.Absent(err) {
		n.Add(agents.Inconclusive, "record.unreadable", a.Show(p), fmt.Sprintf("The record cannot be read: %v.", err), "Audit as its user, or move it aside.")
		return nil, ""
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), a.Show(p)
}

// receiptsOnly replaces each line that is no receipt by one that is as wrong, and holds nothing.
func (a *auditor) receiptsOnly(r *redact.Redactor, contents []byte) []byte {
	reader := receiptReader{a.options.Page, map[string]string{}}
	return redact.Lines(contents, func(line []byte) []byte {
		if _, _, err := reader.read(line); err == nil {
			return line
		}
		if isTorn(line) {
			return []byte(`{"version":1,`)
		}
		return r.BadReceipt(line, a.options.Page)
	})
}

func failuresOnly(_ *redact.Redactor, contents []byte) []byte {
	return redact.Lines(contents, func(line []byte) []byte {
		var one activity
		if countFailures(line, &one); one.last == nil {
			return []byte("?")
		}
		return line
	})
}

// countFailures counts every line, since each is a command that ran.
func countFailures(text []byte, failures *activity) {
	for line := range strings.Lines(string(text)) {
		words := strings.Fields(line)
		if len(words) == 3 && words[0] == "1" {
			when, timeErr := time.Parse(time.RFC3339, words[1])
			if _, err := agents.ParseName(words[2]); err == nil && timeErr == nil {
				failures.add(words[2], when)
				continue
			}
		}
		failures.count += min(len(words), 1)
	}
}

func checkReceipts(text []byte, shown string, page *published.Page, seen *activity) (n agents.Notes) {
	if page.Receipts.Fields == nil {
		n.Add(agents.Unchecked, "receipts", shown, "The page does not list a receipt's fields, so receipts were not read.", "")
		return n
	}
	reader, number, before, bad, torn := receiptReader{page, map[string]string{}}, 0, seen.count, 0, 0
	var first error
	for line := range bytes.Lines(text) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		switch harness, when, err := reader.read(line); {
		case err == nil:
			seen.add(harness, when)
		case isTorn(line):
			torn++
		default:
			if bad++; first == nil {
				first = fmt.Errorf("line %d: %w", number, withoutKey(err))
			}
		}
		if bad == maxBadReceipts {
			break
		}
	}
	if torn > 0 {
		n.Add(agents.Warning, "receipts.torn", shown, fmt.Sprintf("Lines that break off, as after a kill or on a full disk: %d.", torn), "")
	}
	if bad > 0 {
		n.Add(agents.Failed, "receipts.vocabulary", shown, fmt.Sprintf("Lines outside the page's closed vocabularies, which may hold commands or secrets: at least %d. The first is %v.", bad, first),
			"Read that line. If another release wrote it, name that release's page or move the file aside.")
	} else if seen.count > before {
		n.Add(agents.OK, "receipts", shown, fmt.Sprintf("All %d receipts keep to the page's closed vocabularies.", seen.count-before), "")
	}
	return n
}

// maxBadReceipts is where the reading of a file that has already failed stops.
const maxBadReceipts = 100

// withoutKey hides a stray key that could itself be a secret.
func withoutKey(err error) error {
	if parts := strings.Split(err.Error(), `"`); len(parts) > 1 && schema.ShowKey(parts[1]) != parts[1] {
		return errors.New("it has a key that the page does not list")
	}
	return err
}

// isTorn recognises the start of a receipt, made only of what receipts are made of.
func isTorn(line []byte) bool {
	const start = `{"version":1,"time":"`
	line = bytes.TrimSpace(line)
	return (bytes.HasPrefix(line, []byte(start)) || strings.HasPrefix(start, string(line))) && !json.Valid(line) &&
		len(bytes.Trim(line, `{":,._-TZabcdefghijklmnopqrstuvwxyz0123456789`)) == 0
}

// A receiptReader parses each distinct receipt once, since most differ only in their time.
type receiptReader struct {
	page *published.Page
	// valid maps a line without its time to its harness.
	valid map[string]string
}

func (r receiptReader) read(line []byte) (harness string, when time.Time, err error) {
	head, rest, _ := bytes.Cut(line, []byte(`"time":"`))
	stamp, tail, _ := bytes.Cut(rest, []byte(`"`))
	key := string(head) + "\n" + string(tail)
	if harness, ok := r.valid[key]; ok {
		if when, err = time.Parse(time.RFC3339, string(stamp)); err == nil {
			return harness, when, nil
		}
	}
	receipt, err := verify.ParseReceipt(line, r.page)
	if err == nil && len(tail) > 0 {
		r.valid[key] = receipt.Words["harness"]
	}
	return receipt.Words["harness"], receipt.Time, err
}
