package main

import (
	"github.com/floorcheck/floorcheck/verify"
	"github.com/floorcheck/floorcheck/verify/rebuild"
)

func (c *check) origin() verify.Result {
	page := c.pageFile.signed()
	result, evidence := c.trust.Check(c.cmd.Context(), c.subject.signed(), &page)
	c.inputs = append(c.inputs, evidence...)
	return result
}

func (c *check) rebuild() verify.Result {
	if c.checkout == "" {
		return verify.Skipped(verify.Rebuild, c.subject.Name, "name a checkout of the tag with --rebuild")
	}
	c.inputs = append(c.inputs, verify.Input{Role: "source", Name: string(c.checkout)})
	bar := newProgress(c.cmd, "rebuilding "+c.subject.Name, 1)
	bar.step()
	defer bar.done()
	return rebuild.Check(c.cmd.Context(), c.subject.Name, c.subject.contents, string(c.checkout))
}
