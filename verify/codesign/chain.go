package codesign

import (
	"bytes"
	"crypto/x509"
	"crypto/x509/pkix"
	_ "embed" // for the root certificate
	"encoding/asn1"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/smallstep/pkcs7"
)

// appleRootPEM is "Apple Root CA", valid until February 2035. The system's roots are never consulted.
//
//go:embed apple-root-ca.pem
var appleRootPEM []byte

var appleRoots = sync.OnceValue(func() *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(appleRootPEM)
	return pool
})

// A role is one kind of certificate. Many kinds chain to Apple's root, and
// extensions on the leaf and its issuer tell them apart.
type role struct {
	name                 string
	usage                x509.ExtKeyUsage
	leafMark, issuerMark asn1.ObjectIdentifier
}

var (
	developerID = role{
		name: "a Developer ID Application certificate", usage: x509.ExtKeyUsageCodeSigning,
		leafMark:   asn1.ObjectIdentifier{1, 2, 840, 113635, 100, 6, 1, 13},
		issuerMark: asn1.ObjectIdentifier{1, 2, 840, 113635, 100, 6, 2, 6},
	}
	timeService = role{
		name: "a certificate of Apple's time service", usage: x509.ExtKeyUsageTimeStamping,
		issuerMark: asn1.ObjectIdentifier{1, 2, 840, 113635, 100, 6, 2, 9},
	}
)

// kernelExtensionMark lets a Developer ID certificate sign kernel extensions too. It restricts nothing.
var kernelExtensionMark = asn1.ObjectIdentifier{1, 2, 840, 113635, 100, 6, 1, 18}

// checkChain requires the signer to hold the role, under a trusted root, at the given time.
// A critical extension that is unknown here may restrict a sound chain, which then cannot be judged.
func (t trust) checkChain(message *pkcs7.PKCS7, r role, at time.Time) error {
	leaf, intermediates := message.GetOnlySigner(), x509.NewCertPool()
	critical := map[*x509.Certificate][]asn1.ObjectIdentifier{}
	for _, c := range message.Certificates {
		critical[c], c.UnhandledCriticalExtensions = c.UnhandledCriticalExtensions, nil
		intermediates.AddCert(c)
	}
	chains, err := leaf.Verify(x509.VerifyOptions{
		Roots: t.roots, Intermediates: intermediates, CurrentTime: at, KeyUsages: []x509.ExtKeyUsage{r.usage},
	})
	if _, noIssuer := errors.AsType[x509.UnknownAuthorityError](err); noIssuer && slices.ContainsFunc(message.Certificates, issuedWithSHA1) {
		return fmt.Errorf("%w: a certificate of the chain is signed with SHA-1", ErrUnsupported)
	}
	if err != nil {
		return fmt.Errorf("the certificate %q has no valid chain to Apple's root: %w", leaf.Subject.CommonName, err)
	}
	i := slices.IndexFunc(chains, r.heldBy)
	if i < 0 {
		return fmt.Errorf("%q is not %s", leaf.Subject.CommonName, r.name)
	}
	for _, c := range chains[i] {
		if unknown := slices.DeleteFunc(critical[c], r.knows); len(unknown) > 0 {
			return fmt.Errorf("%w: the certificate %q has the unknown critical extension %v", ErrUnsupported, c.Subject.CommonName, unknown[0])
		}
	}
	return nil
}

// issuedWithSHA1 leaves out a root, whose own signature is never checked.
func issuedWithSHA1(c *x509.Certificate) bool {
	return c.SignatureAlgorithm == x509.SHA1WithRSA && !bytes.Equal(c.RawIssuer, c.RawSubject)
}

func (r role) knows(extension asn1.ObjectIdentifier) bool {
	return slices.ContainsFunc([]asn1.ObjectIdentifier{r.leafMark, r.issuerMark, kernelExtensionMark}, extension.Equal)
}

func (r role) heldBy(chain []*x509.Certificate) bool {
	return len(chain) == 3 && slices.Contains(chain[0].ExtKeyUsage, r.usage) &&
		(r.leafMark == nil || marked(chain[0], r.leafMark)) && marked(chain[1], r.issuerMark)
}

func marked(c *x509.Certificate, mark asn1.ObjectIdentifier) bool {
	return slices.ContainsFunc(c.Extensions, func(e pkix.Extension) bool { return e.Id.Equal(mark) })
}
