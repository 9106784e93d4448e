package attest

import (
	"cmp"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
)

// A Source is a place in a git repository. Any part may be unknown.
type Source struct {
	// Repository is a URL, Ref is such as refs/tags/v1.0.0, and Commit is in hex.
	Repository, Ref, Commit string
}

// sourceOfV1 takes the first dependency for the source, as GitHub's and SLSA's builders write it. A later one may be
// any library. The workflow's own repository, if there is one, comes first.
func sourceOfV1(predicate *structpb.Struct) (s Source) {
	if list := at(predicate, "buildDefinition", "resolvedDependencies").GetListValue().GetValues(); len(list) > 0 {
		s = sourceOf(list[0].GetStructValue())
	}
	workflow := at(predicate, "buildDefinition", "externalParameters", "workflow").GetStructValue()
	repository := at(workflow, "repository").GetStringValue()
	if repository != "" && !strings.EqualFold(repository, s.Repository) {
		s = Source{Repository: repository}
	}
	s.Ref = cmp.Or(at(workflow, "ref").GetStringValue(), s.Ref)
	return s
}

func sourceOfV02(predicate *structpb.Struct) Source {
	return sourceOf(at(predicate, "invocation", "configSource").GetStructValue())
}

// sourceOf reads a resource whose uri is such as git+https://github.com/OWNER/NAME@refs/tags/v1.0.0.
func sourceOf(resource *structpb.Struct) (s Source) {
	uri, isGit := strings.CutPrefix(at(resource, "uri").GetStringValue(), "git+")
	if !isGit {
		return s
	}
	repository, ref, hasRef := strings.Cut(uri, "@refs/")
	if hasRef {
		s.Ref = "refs/" + ref
	}
	s.Repository = strings.TrimSuffix(repository, ".git")
	s.Commit = cmp.Or(at(resource, "digest", "gitCommit").GetStringValue(), at(resource, "digest", "sha1").GetStringValue())
	return s
}

// at follows keys into an object. What is absent is nil, whose getters give zero values.
func at(object *structpb.Struct, keys ...string) (value *structpb.Value) {
	for _, key := range keys {
		value = object.GetFields()[key]
		object = value.GetStructValue()
	}
	return value
}
