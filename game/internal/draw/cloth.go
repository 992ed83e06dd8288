package draw

import "github.com/retick/retick/game/internal/paint"

// tail is the path of a streamer from its root, in a pose's lengths but the
// canvas's directions.
type tail [7]vec

// blow moves the tail a share of the way to where the wind would have it.
func (t *tail) blow(s *streamer, facing float32, vel vec, now float64, share float32) {
	wind := xy(-150*facing, s.weight).Sub(vel).Unit()
	ripple := mix(0.38, 0.14, progress(s.weight-vel.Len(), 100, 500))
	for i := 1; i < len(t); i++ {
		flutter := paint.Polar(ripple*wave(now, 2.1, facing-0.95*float32(i)), s.link)
		t[i] = t[i].Mix(t[i-1].Add(wind.Turn(flutter)), share)
	}
}

func (f *figure) drawStreamer() {
	if f.wire {
		return
	}
	const last = len(tail{}) - 1
	s := &f.outfit.streamer
	from := f.at(f.trunk.at(s.from))
	band := func(margin float32, inner, outer paint.Color) {
		var near, far tail
		for i, p := range f.tail {
			t := float32(i) / float32(last)
			along := f.tail[min(i+1, last)].Sub(f.tail[max(i-1, 0)]).Unit()
			width := mix(mix(s.root, s.middle, progress(t, 0, 0.5)), s.end, progress(t, 0.5, 1))
			half, middle := along.Across().Mul((width*f.size+margin)*f.facing), from.Add(p.Mul(f.size))
			if i == last {
				middle = middle.Add(along.Mul(margin))
			}
			near[i], far[i] = middle.Sub(half), middle.Add(half)
			if f.grounded {
				near[i].Y, far[i].Y = min(near[i].Y, f.feet.Y), min(far[i].Y, f.feet.Y)
			}
		}
		f.c.Band(near[:], far[:], inner, outer)
	}
	if f.line > 0 {
		band(f.line, f.edge, f.edge)
	}
	band(0, f.shaded(livery, 0.25), f.costume[livery])
}

// drawSkirt spreads a skirt over both legs. With no legs, it ends in tatters.
func (f *figure) drawSkirt() {
	s, p := &f.outfit.skirt, &f.pose
	if s.share == 0 {
		return
	}
	front, back := p.hip.Mix(p.front, s.share), p.hip.Mix(p.back, s.share)
	if front.X < back.X {
		front, back = back, front
	}
	left, right := f.trunk.at(xy(-s.waist, 5)), f.trunk.at(xy(s.waist, 5))
	front = xy(max(front.X+s.flare, right.X+s.flare/2), min(front.Y, right.Y-8))
	back = xy(min(back.X-s.flare, left.X-s.flare/2), min(back.Y, left.Y-8))
	if f.outfit.legs.upper == 0 {
		const tatters = 4
		for i := range tatters {
			from, to := back.Mix(front, float32(i)/tatters), back.Mix(front, float32(i+1)/tatters)
			end := from.Add(xy(3*wave(f.now, 1.1, 1.7*float32(i)), -9-6*scatter(i, 5)))
			f.shape(f.costume[lining], true, from, to, end)
		}
	}
	f.shape(f.costume[s.dye], true, left, right, front, back)
	if s.share > 0.4 {
		f.shape(f.shaded(s.dye, 0.22), false, left, left.Mix(right, 0.3), back.Mix(front, 0.3), back)
		f.shape(f.costume[trim], false, back.Mix(left, 0.1), front.Mix(right, 0.1), front, back)
	}
}
