package confirm

import (
	"strings"

	"github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"
)

// programs are those whose calls [Judge] looks at.
const programs edges.Words = "git hub gpg gpg2 ssh-keygen find"

// Examines reports whether a rule of this layer looks at the arguments of a program. A call of one is this layer's
// candidate in text that could not be read.
func Examines(program string) bool {
	return programs.Has(program) || strings.HasPrefix(program, "git-")
}
