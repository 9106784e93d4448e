//go:build unix && !linux && !darwin

package lifeline

// Here no table of processes is read, so only the program's group is ended.

func adoptOrphans() bool         { return false }
func processes() map[int]process { return nil }
func environment(int) []byte     { return nil }
