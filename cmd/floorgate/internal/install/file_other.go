//go:build !unix

package install

import "io/fs"

func giveTo(string, fs.FileInfo) error { return nil }

func lockFolder(string) (unlock func()) { return func() {} }
