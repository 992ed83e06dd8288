package plan

import (
	"reflect"
	"unsafe"
)

// pool is the memory that one destination's objects live in. Each copy to that destination
// uses it again, so a state that has stopped growing allocates nothing.
type pool struct {
	arenas []arena // by class
	nodes  []*node // what each of those holds
	maps   map[*node]*mapPool
	lineage
}

type mapPool struct {
	made []reflect.Value
	used int
}

// emptyMap returns a map that nothing refers to any more.
func (p *pool) emptyMap(n *node, size int) reflect.Value {
	if p.maps[n] == nil {
		if p.maps == nil {
			p.maps = map[*node]*mapPool{}
		}
		p.maps[n] = new(mapPool)
	}
	maps := p.maps[n]
	if maps.used == len(maps.made) {
		maps.made = append(maps.made, reflect.MakeMapWithSize(n.typ, size))
	}
	m := maps.made[maps.used]
	maps.used++
	m.Clear()
	return m
}

// copier makes deep copies. It copies each block as an assignment would, and then points
// every link at the copy of its target.
type copier struct {
	pools map[unsafe.Pointer]*pool // by destination
	need  []int                    // units, by class
	used  []*node                  // one of each class that is needed
	maps  []filling
	rows  [2]sliceHeader // to hand to reflection, without allocating variables
}

// filling is a map of the copy, and the view of the keys that it is to get.
type filling struct {
	into reflect.Value
	keys int32
}

func (c *copier) poolOf(dst unsafe.Pointer, reuse bool) *pool {
	p := c.pools[dst]
	if p == nil || !reuse {
		p = new(pool)
	}
	if reuse {
		if c.pools == nil {
			c.pools = map[unsafe.Pointer]*pool{}
		}
		c.pools[dst] = p
	}
	return p
}

// copy copies what a scanner has found to dst.
func (c *copier) copy(s *scanner, dst unsafe.Pointer, p *pool) {
	c.reserve(s, p)
	views, root := s.views, s.views[0].block
	c.maps = c.maps[:0]
	for i := range views {
		switch v := &views[i]; {
		case v.role == table:
			m := p.emptyMap(v.node, int(views[v.block].count))
			v.to, c.maps = m.UnsafePointer(), append(c.maps, filling{m, v.block})
		case !v.role.copied():
			v.to = v.at // it is shared, or entries, which are a copy already
		case int(v.block) == i:
			v.to = dst
			if v.block != root {
				v.to = p.arenas[v.node.class].take(v.node, int(v.count))
			}
			c.assign(v.node, v.to, v.at, int(v.count))
		}
	}
	for _, e := range s.order {
		v := &views[e.view]
		v.to = unsafe.Add(views[v.block].to, e.start-uintptr(views[v.block].at))
	}
	for _, l := range s.links {
		from, to := &views[l.from], &views[l.to]
		within := uintptr(*wordAt(from.at, uintptr(l.offset))) - uintptr(to.at)
		*wordAt(from.to, uintptr(l.offset)) = unsafe.Add(to.to, within)
	}
	// Maps come last, since a key must be whole before it is hashed.
	for _, m := range c.maps {
		keys, values := &views[m.keys], &views[m.keys+1]
		for i := range int(keys.count) {
			m.into.SetMapIndex(keys.node.value(keys.node.element(keys.at, i)), values.node.value(values.node.element(values.at, i)))
		}
	}
}

// assign is the node's. Reflection is slower to start, but then needs no pass over the pointers.
func (c *copier) assign(n *node, dst, src unsafe.Pointer, count int) {
	if count*len(n.words) < 128 {
		n.assign(dst, src, count)
		return
	}
	c.rows = [2]sliceHeader{{dst, count, count}, {src, count, count}}
	reflect.Copy(reflect.NewAt(n.slice, unsafe.Pointer(&c.rows[0])).Elem(), reflect.NewAt(n.slice, unsafe.Pointer(&c.rows[1])).Elem())
}

// reserve makes each arena large enough at once, so that a class lies in one piece.
func (c *copier) reserve(s *scanner, p *pool) {
	if c.need == nil {
		c.need = make([]int, s.plan.classes)
	}
	if p.arenas == nil {
		p.arenas, p.nodes = make([]arena, s.plan.classes), make([]*node, s.plan.classes)
	}
	p.mixed = false
	for class := range p.arenas {
		p.arenas[class].used = 0
	}
	for i := range s.views {
		if v := &s.views[i]; v.role.copied() && int(v.block) == i && v.block != s.views[0].block {
			if c.need[v.node.class] == 0 {
				c.used, p.nodes[v.node.class] = append(c.used, v.node), v.node
			}
			p.mixed = p.mixed || p.nodes[v.node.class] != v.node
			c.need[v.node.class] += int(v.count)
		}
	}
	for _, n := range c.used {
		a := &p.arenas[n.class]
		if a.size < c.need[n.class] {
			a.reserve(n, c.need[n.class])
		}
		c.need[n.class] = 0
	}
	c.used = c.used[:0]
	for _, maps := range p.maps {
		maps.used = 0
	}
}
