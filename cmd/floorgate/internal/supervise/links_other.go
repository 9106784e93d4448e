//go:build !unix

package supervise

import "io/fs"

// hasOtherNames cannot tell here, so it assumes the worst.
func hasOtherNames(fs.FileInfo) bool { return true }
