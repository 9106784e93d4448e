package check

import (
	"fmt"

	"github.com/floorcheck/floorcheck/verify"
)

// takeEdges gives a hook command the edges in a file, if it has a name. Edges
// excuse vectors, so under the hook's own page they have to be the page's.
func (t *Trial) takeEdges(file File) (err error) {
	if file.Name == "" {
		return nil
	}
	if t.Edges, err = verify.ParseEdges(file.Bytes); err != nil {
		return fmt.Errorf("edges %s: %w", file.Name, err)
	}
	if vouched := t.Page.Edges.Fingerprint; t.options.ownPage() && vouched != t.Edges.Fingerprint {
		return fmt.Errorf("the page vouches for other edges than those in %s\n'floorcheck check --edges' shows the difference", file.Name)
	}
	t.edgesFile = file.Name
	return nil
}
