package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/andybalholm/brotli"
)

// asset is a response body in all its encodings.
type asset struct {
	contentType, hash string
	plain, gzipped    []byte
	brotli            []byte // nil unless the build made it
}

// newAsset compresses plain, unless gzipped is just that already.
func newAsset(contentType string, plain, gzipped []byte) *asset {
	if !isGzipOf(gzipped, plain) {
		var buf bytes.Buffer
		w := gzip.NewWriter(&buf)
		w.Write(plain) // a bytes.Buffer cannot fail
		w.Close()
		gzipped = buf.Bytes()
	}
	sum := sha256.Sum256(plain)
	return &asset{contentType: contentType, hash: hex.EncodeToString(sum[:12]), plain: plain, gzipped: gzipped}
}

// isGzipOf compares gzip's trailer, the checksum and length of what it holds.
// An archive left from an earlier build would put browsers on other rules.
func isGzipOf(gzipped, plain []byte) bool {
	trailer := binary.LittleEndian.AppendUint32(nil, crc32.ChecksumIEEE(plain))
	trailer = binary.LittleEndian.AppendUint32(trailer, uint32(len(plain)))
	return bytes.HasSuffix(gzipped, trailer)
}

// isBrotliOf has to unpack an archive, which has no checksum.
func isBrotliOf(archive, plain []byte) bool {
	held, err := io.ReadAll(io.LimitReader(brotli.NewReader(bytes.NewReader(archive)), int64(len(plain))+1))
	return len(archive) > 0 && err == nil && bytes.Equal(held, plain)
}

func (a *asset) serve(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	body, tag := a.plain, a.hash
	switch {
	case a.brotli != nil && accepts(r, "br"):
		body, tag = a.brotli, a.hash+"-br"
		h.Set("Content-Encoding", "br")
	case accepts(r, "gzip"):
		body, tag = a.gzipped, a.hash+"-gzip"
		h.Set("Content-Encoding", "gzip")
	}
	h.Set("Content-Type", a.contentType)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Decoded-Length", strconv.Itoa(len(a.plain))) // for the loading bar
	h.Set("Vary", "Accept-Encoding")
	h.Set("ETag", `"`+tag+`"`)
	// Browsers may keep it but must ask: a stale game could join no match.
	h.Set("Cache-Control", "no-cache")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func accepts(r *http.Request, encoding string) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, weight, _ := strings.Cut(strings.ReplaceAll(coding, " ", ""), ";q=")
		if strings.EqualFold(name, encoding) {
			q, err := strconv.ParseFloat(weight, 64)
			return err != nil || q > 0
		}
	}
	return false
}
