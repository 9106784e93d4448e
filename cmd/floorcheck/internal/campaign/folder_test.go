package campaign

import (
	"encoding/json"
	"testing"
)

func FuzzSavedCampaign(f *testing.F) {
	f.Add([]byte(`{"hook":"h","harness":"claude","state":{"version":1,"findings":[{"id":"a","kind":"miss","command":"c",
		"claim":"a.b","reason":"r","accept":["deny"],"fixture":"links","mode":"default"}]}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		saved, err := parseCampaign(data)
		if err != nil {
			return
		}
		text, err := json.Marshal(saved)
		if _, again := parseCampaign(text); err != nil || again != nil {
			t.Errorf("what was read cannot be saved and read again: %v, %v", err, again)
		}
	})
}
