package codesign

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/binary"
	"maps"
	"math/big"
	"slices"
	"time"

	"github.com/smallstep/pkcs7"
)

const (
	team     = "ABCDE12345"
	cpuIntel = 0x01000007
	cpuARM   = 0x0100000c

	magicFat         = 0xcafebabe
	magicFat64       = 0xcafebabf
	magic64          = 0xfeedfacf
	commandSegment   = 0x19
	commandSignature = 0x1d
)

// must unwraps the results of fixture builders, which fail only when the test itself is wrong.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A holder is a certificate with its key and its issuers.
type holder struct {
	key   *ecdsa.PrivateKey
	chain []*x509.Certificate
}

// issue makes a certificate that is valid for a year either side of now. A nil parent makes a root.
func issue(parent *holder, template x509.Certificate, mark asn1.ObjectIdentifier) *holder {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template.SerialNumber = must(rand.Int(rand.Reader, big.NewInt(1<<62)))
	template.NotBefore, template.NotAfter = time.Now().AddDate(-1, 0, 0), time.Now().AddDate(1, 0, 0)
	if mark != nil {
		template.ExtraExtensions = append(template.ExtraExtensions, pkix.Extension{Id: mark, Critical: !template.IsCA, Value: asn1.NullBytes})
	}
	issuer, issuerKey, chain := &template, key, []*x509.Certificate(nil)
	if parent != nil {
		issuer, issuerKey, chain = parent.chain[0], parent.key, parent.chain
	}
	c := must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, &template, issuer, key.Public(), issuerKey))))
	return &holder{key, append([]*x509.Certificate{c}, chain...)}
}

func authority(name string) x509.Certificate {
	return x509.Certificate{Subject: pkix.Name{CommonName: name}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
}

// grant issues a certificate for the role, with further critical extensions.
func (h *holder) grant(r role, critical ...asn1.ObjectIdentifier) *holder {
	var extensions []pkix.Extension
	for _, id := range critical {
		extensions = append(extensions, pkix.Extension{Id: id, Critical: true, Value: asn1.NullBytes})
	}
	return issue(issue(h, authority("intermediate"), r.issuerMark), x509.Certificate{
		Subject:         pkix.Name{CommonName: "Test Signer", OrganizationalUnit: []string{team}},
		ExtKeyUsage:     []x509.ExtKeyUsage{r.usage},
		ExtraExtensions: extensions,
	}, r.leafMark)
}

func (h *holder) trust() trust {
	pool := x509.NewCertPool()
	pool.AddCert(h.chain[len(h.chain)-1])
	return trust{pool, time.Now()}
}

func (h *holder) sign(content []byte, kind, digest asn1.ObjectIdentifier) *pkcs7.SignedData {
	message := must(pkcs7.NewSignedData(content))
	message.GetSignedData().ContentInfo.ContentType = kind
	message.SetDigestAlgorithm(digest)
	if err := message.AddSignerChain(h.chain[0], h.key, h.chain[1:], pkcs7.SignerInfoConfig{}); err != nil {
		panic(err)
	}
	return message
}

// stamp returns a time service that dates signatures at the given time.
func (h *holder) stamp(at time.Time) func([]byte) []byte {
	return func(signature []byte) []byte {
		info := timestampInfo{Version: 1, Policy: asn1.ObjectIdentifier{1, 2, 3}, Serial: asn1.RawValue{Tag: 2, Bytes: []byte{1}}, Time: at.UTC()}
		info.Imprint.Algorithm.Algorithm, info.Imprint.Digest = pkcs7.OIDDigestAlgorithmSHA256, sum(crypto.SHA256, signature)
		return must(h.sign(must(asn1.Marshal(info)), oidTimestampInfo, pkcs7.OIDDigestAlgorithmSHA1).Finish())
	}
}

// A program describes a small Mach-O slice and how it is signed.
type program struct {
	cpu    uint32
	body   []byte
	plist  []byte
	team   string
	signer *holder // nil signs ad hoc
	digest asn1.ObjectIdentifier
	stamp  func(signature []byte) []byte
	// before edits the code directory before it is signed, and after the blobs afterwards.
	before func(directory []byte)
	after  func(blobs map[uint32][]byte)
}

func words(order binary.AppendByteOrder, values ...int) (b []byte) {
	for _, v := range values {
		b = order.AppendUint32(b, uint32(v))
	}
	return b
}

func blob(magic int, content []byte) []byte {
	return append(words(binary.BigEndian, magic, 8+len(content)), content...)
}

func padded(b []byte, size int) []byte { return append(b, make([]byte, size-len(b))...) }

// code lays out a header, one segment that holds the Info.plist, and the signature's load command.
func (p program) code() (code []byte, room int) {
	const start = 32 + 152 + 16
	little, end := binary.LittleEndian, start+len(p.plist)+len(p.body)
	room = 5000 + end/100
	section := slices.Concat(padded([]byte("__info_plist"), 16), padded([]byte("__TEXT"), 16), words(little, 0, 0, len(p.plist), 0, start))
	return slices.Concat(
		words(little, magic64, int(p.cpu), 0, 2, 2, start-32, 0, 0),
		padded(words(little, commandSegment, 152), 64), words(little, 1, 0), padded(section, 80),
		words(little, commandSignature, 16, end, room), p.plist, p.body,
	), room
}

func (p program) directory(code []byte, blobs map[uint32][]byte) []byte {
	const header, specials = 88, 5
	names := []byte("gate\x00" + p.team + "\x00")
	var hashes []byte
	for _, content := range [specials][]byte{blobs[5], nil, nil, blobs[2], p.plist} {
		if content == nil {
			hashes = append(hashes, make([]byte, 32)...)
		} else {
			hashes = append(hashes, sum(crypto.SHA256, content)...)
		}
	}
	for page := range slices.Chunk(code, 4096) {
		hashes = append(hashes, sum(crypto.SHA256, page)...)
	}
	fields := words(binary.BigEndian, 0x20400, 0, header+len(names)+32*specials, header, specials, len(hashes)/32-specials,
		len(code), 32<<24|2<<16|12, 0, 0, header+5)
	return blob(magicDirectory, slices.Concat(padded(fields, header-8), names, hashes))
}

func (p program) cms(directory []byte) []byte {
	message := p.signer.sign(directory, pkcs7.OIDData, p.digest)
	if signer := &message.GetSignedData().SignerInfos[0]; p.stamp != nil {
		token := asn1.RawValue{FullBytes: p.stamp(signer.EncryptedDigest)}
		if err := signer.SetUnauthenticatedAttributes([]pkcs7.Attribute{{Type: oidTimestampToken, Value: token}}); err != nil {
			panic(err)
		}
	}
	message.Detach()
	return blob(magicCMS, must(message.Finish()))
}

func (p program) build() []byte {
	code, room := p.code()
	blobs := map[uint32][]byte{2: blob(0xfade0c01, []byte("requirements")), 5: blob(0xfade7171, []byte("entitlements"))}
	blobs[slotDirectory] = p.directory(code, blobs)
	if p.before != nil {
		p.before(blobs[slotDirectory])
	}
	if p.signer != nil {
		blobs[slotCMS] = p.cms(blobs[slotDirectory])
	}
	if p.after != nil {
		p.after(blobs)
	}
	index, content := words(binary.BigEndian, len(blobs)), []byte(nil)
	for _, slot := range slices.Sorted(maps.Keys(blobs)) {
		index = append(index, words(binary.BigEndian, int(slot), 12+8*len(blobs)+len(content))...)
		content = append(content, blobs[slot]...)
	}
	return append(code, padded(blob(magicSuperBlob, append(index, content...)), room)...)
}

func universal(images ...[]byte) []byte {
	table, content := words(binary.BigEndian, magicFat, len(images)), []byte(nil)
	for _, m := range images {
		table = append(table, words(binary.BigEndian, int(binary.LittleEndian.Uint32(m[4:])), int(binary.LittleEndian.Uint32(m[8:])), 256+len(content), len(m), 0)...)
		content = append(content, m...)
	}
	return append(padded(table, 256), content...)
}

// The fixtures' root has the name of Apple's, as a forger's would.
var (
	root      = issue(nil, authority("Apple Root CA"), nil)
	developer = root.grant(developerID)
	clock     = root.grant(timeService)
	stampedAt = time.Now().UTC().Truncate(time.Second)
)

// signed builds a well-signed program, changed by the edits.
func signed(edits ...func(*program)) []byte {
	p := program{
		cpu: cpuARM, body: bytes.Repeat([]byte("code"), 1200), plist: []byte("<plist/>"), team: team,
		signer: developer, digest: pkcs7.OIDDigestAlgorithmSHA256, stamp: clock.stamp(stampedAt),
	}
	for _, edit := range edits {
		edit(&p)
	}
	return p.build()
}
