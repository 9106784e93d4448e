// Release writes the reproducible archives of a release and their checksums,
// and with a key signs them and attests the gate that runs here. Run it from the
// top of the repository, usually through make:
//
//	go run ./.ci/release -version v1.2.3 -key cosign.key
//
// The checksums list each archive, and the programs and the claims page inside
// it, so that one signature ties a page to the binaries that it describes.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"
)

const allTargets = "darwin/amd64 darwin/arm64 linux/amd64 linux/arm64 windows/amd64"

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	r := release{source: ".", progress: os.Stderr}
	flag.StringVar(&r.version, "version", "dev", "the version, such as v1.2.3")
	flag.StringVar(&r.out, "out", "dist", "the `folder` to write to")
	flag.StringVar(&r.key, "key", "", "sign with this cosign private key `file`, offline and without a log entry")
	targets := flag.String("targets", "", "the platforms, separated by spaces or commas (default \""+allTargets+"\")")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Example: go run ./.ci/release -version v1.2.3 -targets linux/amd64 -key cosign.key")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q", flag.Arg(0))
	}
	if r.targets = strings.Fields(strings.ReplaceAll(*targets, ",", " ")); len(r.targets) == 0 {
		r.targets = strings.Fields(allTargets)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := r.write(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}
