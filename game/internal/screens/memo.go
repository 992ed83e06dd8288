package screens

// memo keeps what was worked out for the last key. Making text allocates, and a
// frame of a fight must not, or the collector would interrupt it.
type memo[K comparable, V any] struct {
	key   K
	value V
	known bool
}

func (m *memo[K, V]) get(key K, work func() V) V {
	if !m.known || m.key != key {
		m.key, m.value, m.known = key, work(), true
	}
	return m.value
}
