package campaign

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/bounded"
	"github.com/floorcheck/floorcheck/cmd/floorcheck/internal/textfile"
	"github.com/floorcheck/floorcheck/corpus"
	"github.com/floorcheck/floorcheck/fuzz"
	"github.com/floorcheck/floorcheck/verify/probe"
)

const (
	campaignFile     = "campaign.json"
	findingsFile     = "findings.json"
	maxCampaignBytes = 16 << 20
)

// A folder keeps a campaign between runs. The empty one keeps nothing.
type folder string

// A savedCampaign is a state, which carries the format's version, and what it was found with.
type savedCampaign struct {
	// Hook is a gate's digest or a hook's command.
	Hook    string        `json:"hook"`
	Harness probe.Harness `json:"harness"`
	// Scope is what narrowed the cases: a page, edges or chosen claims.
	Scope string     `json:"scope,omitempty"`
	State fuzz.State `json:"state"`
}

func (d folder) path(name string) string { return filepath.Join(string(d), name) }

// open returns the campaign that the folder holds, or a new one.
func (d folder) open(hook string, harness probe.Harness, scope string) (*savedCampaign, error) {
	fresh := &savedCampaign{Hook: hook, Harness: harness, Scope: scope}
	if d == "" {
		return fresh, nil
	}
	if err := os.MkdirAll(string(d), 0o777); err != nil {
		return nil, fmt.Errorf("cannot use --out: %w", err)
	}
	if _, err := os.Lstat(d.path(campaignFile)); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(d.path(findingsFile)); err == nil {
			return nil, fmt.Errorf("%s belongs to no campaign, and would be overwritten; give another --out", d.path(findingsFile))
		}
		return fresh, nil
	}
	saved, err := d.read()
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot resume from %s: %w", d.path(campaignFile), err)
	case saved.Hook != hook || saved.Harness != harness:
		return nil, fmt.Errorf("%s holds a campaign on another hook or agent (%s, %s); give another --out", d, saved.Hook, saved.Harness)
	case saved.Scope != scope:
		return nil, fmt.Errorf("%s holds a campaign under other claims or edges; give the same --page, --claim and --edges, or another --out", d)
	}
	return saved, nil
}

func (d folder) read() (*savedCampaign, error) {
	data, err := bounded.File(d.path(campaignFile), maxCampaignBytes)
	if err != nil {
		return nil, err
	}
	if data, err = textfile.Decode(data); err != nil {
		return nil, err
	}
	return parseCampaign(data)
}

func parseCampaign(data []byte) (*savedCampaign, error) {
	saved := &savedCampaign{}
	if err := json.Unmarshal(data, saved); err != nil {
		return nil, err
	}
	if saved.State.Version == 0 {
		return nil, errors.New("it is not a saved campaign")
	}
	for _, f := range saved.State.Findings {
		if _, known := failureOfKind[f.Kind]; !known && f.Kind != fuzz.Caution {
			return nil, fmt.Errorf("finding %q is of the unknown kind %q", f.ID, f.Kind)
		}
	}
	_, err := marshalFindings(&saved.State)
	return saved, err
}

// marshalFindings returns nil if no finding breaks a claim.
func marshalFindings(state *fuzz.State) ([]byte, error) {
	vectors, err := state.Vectors()
	if len(vectors) == 0 {
		return nil, err
	}
	return corpus.Marshal(vectors)
}

func (d folder) save(saved *savedCampaign) error {
	if d == "" || saved.State.Version == 0 {
		return nil
	}
	state, stateErr := json.MarshalIndent(saved, "", " ")
	findings, findingsErr := marshalFindings(&saved.State)
	err := errors.Join(stateErr, findingsErr)
	if err == nil {
		err = d.replace(campaignFile, append(state, '\n'))
	}
	if err == nil && findings != nil {
		err = d.replace(findingsFile, findings)
	}
	if err != nil {
		return fmt.Errorf("cannot save the campaign in %s: %w", d, err)
	}
	return nil
}

// replace renames a draft, so that a failed write leaves the old file whole.
func (d folder) replace(name string, data []byte) error {
	draft := d.path(".floorcheck-" + rand.Text())
	defer func() { _ = os.Remove(draft) }() // gone already, if all went well
	if err := os.WriteFile(draft, data, 0o666); err != nil {
		return err
	}
	return os.Rename(draft, d.path(name))
}
