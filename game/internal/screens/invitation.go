package screens

import (
	"log/slog"
	"strings"

	"github.com/yeqown/go-qrcode/v2"

	"github.com/retick/retick/game/internal/paint"
	"github.com/retick/retick/game/internal/ui"
)

// drawInvitation shows the three ways to pass a room on.
func (r *room) drawInvitation(s *ui.Sheet, p area) {
	const gap = 6
	middle, tile := p.size.X/2, (p.size.X-3*gap)/4
	s.Say("Room code", p.at(middle, 12), ui.Centred(ui.Strong))
	s.Words = append(s.Words, r.view.Code)
	for i, letter := range r.view.Code {
		box := area{p.at((tile+gap)*float32(i), 32), paint.V(tile, 66)}
		box.fill(s, 9, paint.Paper)
		s.Text(string(letter), box.middle(), paint.Style{Font: paint.Bold, Size: 48, Color: paint.Ink, Align: paint.Centre})
	}
	r.qr.draw(s, r.view.Invitation, area{p.at(0, 108), paint.V(p.size.X, p.size.X)})
	style := ui.Centred(ui.Tinted(ui.Small, paint.Gold))
	s.Words = append(s.Words, r.view.Invitation)
	// A line breaks before the query, and not within the code.
	address, query, _ := strings.Cut(r.view.Invitation, "?")
	for i, line := range append(wrapAtMost(s, address, p.size.X, 3, style), s.Shorten("?"+query, p.size.X, style)) {
		s.Text(line, p.at(middle, 126+p.size.X+float32(i)*ui.LineHeight(style)), style)
	}
}

// qrCode keeps a text's code from frame to frame. It is a [qrcode.Writer].
type qrCode struct {
	text string
	dark [][]bool // by row
}

func (q *qrCode) Write(m qrcode.Matrix) error {
	q.dark = m.Bitmap()
	return nil
}

func (q *qrCode) Close() error { return nil }

func (q *qrCode) encode(text string) {
	q.text, q.dark = text, nil
	// A screen is not scratched, so larger modules are worth more than redundancy.
	code, err := qrcode.NewWith(text, qrcode.WithEncodingMode(qrcode.EncModeByte), qrcode.WithErrorCorrectionLevel(qrcode.ErrorCorrectionLow))
	if err == nil {
		err = code.Save(q)
	}
	if err != nil {
		slog.Warn("no QR code", "reason", err)
	}
}

// draw fills a square, with every module the same whole number of pixels.
func (q *qrCode) draw(s *ui.Sheet, text string, square area) {
	const quietZone = 4 // modules, as the standard asks
	if text != q.text {
		q.encode(text)
	}
	if q.dark == nil {
		return
	}
	square.fill(s, 6, paint.White)
	n := float32(len(q.dark))
	module := float32(max(int(square.size.X*s.Scale()/(n+2*quietZone)), 1)) / s.Scale()
	// A quarter of a pixel keeps the edges away from where rounding could go either way.
	pixel := square.middle().Sub(paint.V(n, n).Mul(module / 2)).Add(s.Margin).Mul(s.Scale())
	corner := paint.V(float32(int(pixel.X))+0.25, float32(int(pixel.Y))+0.25).Mul(1 / s.Scale()).Sub(s.Margin)
	for y, row := range q.dark {
		for x, dark := range row {
			if dark {
				s.Rect(corner.Add(paint.V(float32(x), float32(y)).Mul(module)), paint.V(module, module), paint.Ink)
			}
		}
	}
}
