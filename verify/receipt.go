package verify

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/floorcheck/floorcheck/canon"
	"github.com/floorcheck/floorcheck/published"
)

// A Receipt is one line of a gate's local record.
type Receipt struct {
	Time        time.Time
	Fingerprint string
	Escalated   bool
	// Words holds every other key but the version, such as "shape", "verdict",
	// "class" and "parse_confidence".
	Words map[string]string
}

var fingerprintForm = regexp.MustCompile(`^sha256:[0-9a-f]{64}$`)

// ParseReceipt reads one line, and refuses any key or value that the page's
// closed vocabularies lack. A stray value may be a secret, so the error names
// only its key.
func ParseReceipt(line []byte, page *published.Page) (Receipt, error) {
	value, err := canon.Parse(line)
	fields, ok := value.(map[string]any)
	if err != nil || !ok {
		return Receipt{}, errors.New("it is not one JSON object with distinct keys")
	}
	r := Receipt{Words: map[string]string{}}
	stamp, _ := fields["time"].(string)
	r.Time, err = time.Parse(time.RFC3339, stamp)
	r.Fingerprint, _ = fields["fingerprint"].(string)
	escalated, marked := fields["escalated"]
	r.Escalated = escalated == true
	switch {
	case fields["version"] != json.Number("1"):
		return Receipt{}, errors.New(`its "version" is not 1`)
	case err != nil:
		return Receipt{}, errors.New(`its "time" is not in RFC 3339 form`)
	case !fingerprintForm.MatchString(r.Fingerprint):
		return Receipt{}, errors.New(`its "fingerprint" is not a sha256 digest`)
	case marked && !r.Escalated:
		return Receipt{}, errors.New(`its "escalated" is neither true nor absent`)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains([]string{"version", "time", "fingerprint", "escalated"}, key) {
			continue
		}
		r.Words[key], _ = fields[key].(string)
		if !slices.Contains(receiptWords(page, key), r.Words[key]) {
			return Receipt{}, fmt.Errorf("its %.32q holds a value that the page does not list", key)
		}
	}
	return r, nil
}

func receiptWords(page *published.Page, key string) []string {
	switch key {
	case "shape":
		return page.ShapeIDs()
	case "class":
		return slices.Concat(page.AskEscalation.Classes, page.AskEscalation.AddedClasses)
	case "parse_confidence":
		return page.Receipts.ParseConfidence
	}
	return page.Receipts.Fields[key]
}
