package signature

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"math/big"
	"net/url"
	"slices"
	"time"
)

// object is a JSON object. Byte slices in it are written as base64, as bundles want them.
type object = map[string]any

// must unwraps the results of fixture builders, which fail only when the test itself is wrong.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type keypair struct{ *ecdsa.PrivateKey }

func newKey() keypair { return keypair{must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))} }

func (k keypair) der() []byte { return must(x509.MarshalPKIXPublicKey(k.Public())) }
func (k keypair) id() []byte  { return digest(k.der()) }
func (k keypair) pem() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: k.der()})
}

func (k keypair) sign(message []byte) []byte {
	return must(ecdsa.SignASN1(rand.Reader, k.PrivateKey, digest(message)))
}

func digest(b []byte) []byte {
	sum := sha256.Sum256(b)
	return sum[:]
}

// An authority is a whole Sigstore instance in memory: a certificate
// authority, a certificate transparency log and a signature log. What it signs
// meets the production policy, so the tests lower no requirement.
type authority struct {
	ca, ct, log keypair
	root        *x509.Certificate
	now         time.Time
}

func newAuthority(now time.Time) *authority {
	a := &authority{ca: newKey(), ct: newKey(), log: newKey(), now: now.Truncate(time.Second)}
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: "test authority"},
		NotBefore: now.AddDate(-1, 0, 0), NotAfter: now.AddDate(10, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	a.root = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, template, a.ca.Public(), a.ca.PrivateKey))))
	return a
}

func (a *authority) trustedRoot() []byte {
	valid := object{"start": a.root.NotBefore}
	log := func(k keypair) []object {
		return []object{{
			"baseUrl": "https://log.invalid", "hashAlgorithm": "SHA2_256", "logId": object{"keyId": k.id()},
			"publicKey": object{"rawBytes": k.der(), "keyDetails": "PKIX_ECDSA_P256_SHA_256", "validFor": valid},
		}}
	}
	return encode(object{
		"mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
		"tlogs":     log(a.log), "ctlogs": log(a.ct),
		"certificateAuthorities": []object{{
			"uri": "https://ca.invalid", "validFor": valid,
			"certChain": object{"certificates": []object{{"rawBytes": a.root.Raw}}},
		}},
	})
}

// certify issues an hour's certificate with a signed certificate timestamp (RFC 6962, section 3.2).
func (a *authority) certify(k keypair, identity, issuer string) []byte {
	template := &x509.Certificate{
		SerialNumber: big.NewInt(2), URIs: []*url.URL{must(url.Parse(identity))},
		NotBefore: a.now.Add(-time.Minute), NotAfter: a.now.Add(time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageCodeSigning},
		ExtraExtensions: []pkix.Extension{{Id: asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 57264, 1, 1}, Value: []byte(issuer)}},
	}
	issue := func() []byte {
		return must(x509.CreateCertificate(rand.Reader, template, a.root, k.Public(), a.ca.PrivateKey))
	}
	sized := func(b []byte) []byte { return append(binary.BigEndian.AppendUint16(nil, uint16(len(b))), b...) }

	tbs := must(x509.ParseCertificate(issue())).RawTBSCertificate
	when := binary.BigEndian.AppendUint64(nil, uint64(a.now.UnixMilli()))
	signed := slices.Concat([]byte{0, 0}, when, []byte{0, 1}, a.ca.id(), []byte{0}, sized(tbs), sized(nil))
	sct := slices.Concat([]byte{0}, a.ct.id(), when, sized(nil), []byte{4, 3}, sized(a.ct.sign(signed)))
	template.ExtraExtensions = append(template.ExtraExtensions, pkix.Extension{
		Id: asn1.ObjectIdentifier{1, 3, 6, 1, 4, 1, 11129, 2, 4, 2}, Value: must(asn1.Marshal(sized(sized(sct)))),
	})
	return issue()
}

// record returns the entry of a log that holds this one signature.
func (a *authority) record(artifact, signature, signerPEM []byte) object {
	body := must(json.Marshal(object{"apiVersion": "0.0.1", "kind": "hashedrekord", "spec": object{
		"data":      object{"hash": object{"algorithm": "sha256", "value": fmt.Sprintf("%x", digest(artifact))}},
		"signature": object{"content": signature, "publicKey": object{"content": signerPEM}},
	}}))
	promise := must(json.Marshal(object{"body": body, "integratedTime": a.now.Unix(), "logID": fmt.Sprintf("%x", a.log.id()), "logIndex": 0}))
	tree := digest(append([]byte{0}, body...))
	b64 := base64.StdEncoding.EncodeToString
	note := "log.invalid - 1\n1\n" + b64(tree) + "\n"
	note += "\n\u2014 log.invalid " + b64(append(a.log.id()[:4], a.log.sign([]byte(note))...)) + "\n"
	return object{
		"logIndex": 0, "logId": object{"keyId": a.log.id()}, "integratedTime": a.now.Unix(), "canonicalizedBody": body,
		"kindVersion":      object{"kind": "hashedrekord", "version": "0.0.1"},
		"inclusionPromise": object{"signedEntryTimestamp": a.log.sign(promise)},
		"inclusionProof":   object{"logIndex": 0, "treeSize": 1, "rootHash": tree, "checkpoint": object{"envelope": note}},
	}
}

func (a *authority) signKeyless(artifact []byte, identity, issuer string, logged bool) []byte {
	k := newKey()
	certificate := a.certify(k, identity, issuer)
	signerPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return a.bundle(k, artifact, object{"certificate": object{"rawBytes": certificate}}, signerPEM, logged)
}

func (a *authority) signWithKey(artifact []byte, k keypair, logged bool) []byte {
	return a.bundle(k, artifact, object{"publicKey": object{"hint": k.id()}}, k.pem(), logged)
}

func (a *authority) bundle(k keypair, artifact []byte, material object, signerPEM []byte, logged bool) []byte {
	signature := k.sign(artifact)
	if logged {
		material["tlogEntries"] = []object{a.record(artifact, signature, signerPEM)}
	}
	return encode(object{
		"mediaType": "application/vnd.dev.sigstore.bundle.v0.3+json", "verificationMaterial": material,
		"messageSignature": object{"signature": signature, "messageDigest": object{"algorithm": "SHA2_256", "digest": digest(artifact)}},
	})
}

func encode(o object) []byte { return must(json.MarshalIndent(o, "", "  ")) }
