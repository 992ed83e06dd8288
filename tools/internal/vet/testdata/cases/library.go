package cases

import (
	crypto "crypto/rand"
	"fmt"
	"hash/maphash"
	"log"
	"maps"
	"math"
	old "math/rand"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/tools/internal/vet/testdata/cases/lib"
)

func library(s *State) {
	old.Intn(6)                // want random: rand.Intn
	rand.N(6)                  // want random: rand.N
	crypto.Reader.Read(nil)    // want random
	maphash.MakeSeed()         // want random
	fmt.Println()              // want io
	fmt.Fprintln(os.Stderr)    // want io: os.Stderr
	log.Print()                // want io
	os.Getenv("HOME")          // want io
	println()                  // want io
	s.F = math.Sin(s.F)        // want float: math.Sin is float arithmetic
	s.F += 1                   // want float: does not set AllowFloats
	s.F = float64(s.F*2) + s.F // want float: does not set AllowFloats
	lib.Triple(s.F)

	const speed = 1.5 * math.Pi
	s.F = speed * 2
	s.N = lib.Double(rand.New(rand.NewPCG(1, 2)).IntN(6)) + int(3*time.Second.Milliseconds())
	_ = strings.ToUpper(fmt.Sprintf("%d", s.N))
	sort.Slice(s.List, func(i, j int) bool { return s.List[i] < s.List[j] })
}

func order(s *State) {
	s.List = slices.Collect(maps.Values(s.Map)) // want map-order: maps.Values
	for s.N = range maps.All(s.Map) {           // want map-order
	}
	new(sync.Map).Range(nil)         // want map-order
	reflect.ValueOf(s.Map).MapKeys() // want map-order
	lib.Any(s.Map)
	var other []int
	for k := range s.Map { // want map-order
		other = append(other, k)
	}
	sort.Ints(s.List)

	s.List = slices.Sorted(maps.Keys(s.Map))
	keys := slices.Collect(maps.Keys(s.Map))
	slices.Sort(keys)
	for k := range s.Map {
		keys = append(keys, k)
	}
	sort.Ints(keys)
	for range s.Map {
		s.N += s.Map[1]
	}
}

func concurrency(c chan int) {
	go func() {}() // want concurrency
	c <- 1         // want concurrency
	<-c            // want concurrency
	for range c {  // want concurrency
	}
	select { // want concurrency
	case <-c:
	case c <- 1:
	}
}

func silenced() {
	time.Now() //retick:allow only this line
	time.Now() // want clock
	//retick:allow only the next line
	time.Now()
	time.Now() // want clock
	/* want allow: has no reason */ //retick:allow
	time.Now()                      // want clock
	trace()                         //retick:allow and what it calls
	profile()
}

func trace() { log.Print() }

// profile is silenced as a whole.
//
//retick:allow the state never sees it
func profile() {
	time.Now()
	lib.Count++
}
