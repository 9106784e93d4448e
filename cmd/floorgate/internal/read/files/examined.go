package files

import "github.com/floorcheck/floorcheck/cmd/floorgate/internal/edges"

// programs are those that [Changed] knows, apart from cmdlets and [gnuNames].
const programs edges.Words = "tee sponge truncate shred ed ex mkdir chmod chown chgrp rm unlink trash trash-put cp mv ln install rsync ditto " +
	"sed perl ruby dd curl sort openssl wget patch apply_patch applypatch git"

// Examines reports whether [Changed] looks at the arguments of a program.
func Examines(program string) bool {
	return programs.Has(program) || gnuNames.Has(program) || IsCmdlet(program)
}
