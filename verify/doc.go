// Package verify compares a gate with its published claims page, and holds the
// result model that every floorcheck command reports in.
//
// Call [ReadProgram] to take the constants out of a gate without running it,
// then [Compare] to hold them against a page. Each check yields a [Result] made
// of [Finding] values, and [ExitCode] turns results into an exit code.
//
// The JSON names of these types, and the values of [Status], [Kind] and
// [Failure], stay compatible. New fields and new kinds of failure may be added.
package verify
