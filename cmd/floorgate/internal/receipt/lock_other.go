//go:build !unix

package receipt

import "os"

// tryLock closes f instead. Windows renames a file only while nobody has it open, which serves as the lock.
func tryLock(f *os.File) bool { return f.Close() == nil }
