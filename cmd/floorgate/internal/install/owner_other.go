//go:build !unix

package install

import "io/fs"

func giveTo(string, fs.FileInfo) error { return nil }
