//go:build !unix

package lifeline

import (
	"context"
	"errors"
	"os"
)

// Supported reports whether this system has lifelines. Here everything else fails or does nothing.
const Supported = false

type Line struct{}

func Open([]string, ...*os.File) (*Line, error)         { return nil, errors.ErrUnsupported }
func (*Line) Run(context.Context, Program) (int, error) { return 0, errors.ErrUnsupported }
func (*Line) Close()                                    {}
func Interrupts() []os.Signal                           { return []os.Signal{os.Interrupt} }
func Become(string, []string) error                     { return errors.ErrUnsupported }
func Watch(func())                                      {}
func Hold(string) (*os.File, error)                     { return nil, errors.ErrUnsupported }
func Held(string) bool                                  { return false }
