package signature

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/sigstore/sigstore-go/pkg/tuf"
	"github.com/theupdateframework/go-tuf/v2/metadata/fetcher"
)

const fetchTimeout = 20 * time.Second

// FetchRoot returns the trusted root of Sigstore's public instance, through
// TUF. It keeps a cache in ~/.sigstore/root, uses that without the network for
// a day, and gives up after 20 seconds or when ctx ends.
func FetchRoot(ctx context.Context) ([]byte, error) {
	return fetchRoot(ctx, tuf.DefaultOptions())
}

func fetchRoot(ctx context.Context, options *tuf.Options) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	download := fetcher.NewDefaultFetcher()
	download.SetHTTPClient(boundedClient{ctx})

	var text []byte
	client, err := tuf.New(options.WithFetcher(download).WithCacheValidity(1))
	if err == nil {
		text, err = client.GetTarget("trusted_root.json")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot get Sigstore's trusted root from %s (is this machine offline?): %w", options.RepositoryBaseURL, err)
	}
	return text, nil
}

// boundedClient puts every request under one deadline. The TUF client takes no context itself.
type boundedClient struct{ ctx context.Context }

func (c boundedClient) Do(r *http.Request) (*http.Response, error) {
	return http.DefaultClient.Do(r.WithContext(c.ctx))
}
