package wilds

// Cap limits damage: that of one hit, and the sum over any second.
type Cap struct{ Hit, Second int32 }

// budget is the damage of each tick of the latest second.
type budget struct {
	spent [second]int32
	sum   int32
	tick  int64
}

// spend returns as much of some damage as a cap allows on a tick, and counts it.
func (b *budget) spend(damage int32, limit Cap, now int64) int32 {
	for b.tick = max(b.tick, now-second); b.tick < now; {
		b.tick++
		b.sum -= b.spent[b.tick%second]
		b.spent[b.tick%second] = 0
	}
	damage = max(min(damage, limit.Hit, limit.Second-b.sum), 0)
	b.spent[now%second] += damage
	b.sum += damage
	return damage
}
