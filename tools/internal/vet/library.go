package vet

import (
	"go/ast"
	"go/types"
	"regexp"
	"strings"
)

const (
	engine = "github.com/retick/retick"
	ebiten = "github.com/hajimehoshi/ebiten/v2"
)

// isLibrary reports whether a package is judged by the tables below, and not
// by its insides: fmt.Sprintf uses a pool, but gives the same text every time.
func isLibrary(pkg, module string) bool {
	first, _, _ := strings.Cut(pkg, "/")
	standard := module == "" && !strings.Contains(first, ".") && !strings.HasPrefix(pkg, "command-line-arguments")
	// The test kits wrap a game's Rules in their own, which keep notes on purpose.
	kit := pkg == engine+"/rollback/rollbacktest" || pkg == engine+"/netplay/netplaytest"
	return standard || kit || module == ebiten || pkg == "golang.org/x/exp/maps"
}

// names matches whole keys. A dot in a pattern is a dot, and * is any text.
func names(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.NewReplacer(".", `\.`, "*", ".*").Replace(strings.Join(patterns, "|")) + ")$")
}

// harmless holds the exceptions to hazards.
var harmless = names(
	"math.(Abs|Ceil|Copysign|Dim|FMA|Float*|Floor|Frexp|Ilogb|Inf|Is*|Ldexp|Logb|Max|Min|Mod|Modf|NaN|Nextafter*|Pow10|Remainder|Round*|Signbit|Sqrt|Trunc)",
	"math/rand(/v2)?.(New*|PCG.*|ChaCha8.*|Source*|Rand.(Int*|Uint*|Float*|Perm|Shuffle|Seed|Read|N))",
	"net/(netip|url).*", "(os|net).(Err*|Is*)", "*.Error",
	ebiten+".(Image.Bounds|Key.*|ColorScale.*|GeoM.(Element|SetElement|Reset|Translate))",
)

// hazards holds the libraries' functions that a step must not use. The first match counts.
var hazards = []struct {
	kind  kind
	names *regexp.Regexp
}{
	{clock, names("time.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Time.Local)", "context.With(Timeout|Deadline)*",
		ebiten+".(Tick|TPS|(Actual|Current)(FPS|TPS))")},
	{anyFloat, names("math.*", "math/cmplx.*", "math/rand(/v2)?.(Rand|Zipf).*", ebiten+".GeoM.*")},
	{random, names("math/rand(/v2)?.*", "crypto/rand.*", "hash/maphash.*")},
	{mapOrder, names("(golang.org/x/exp/)?maps.(Keys|Values|All)", "sync.Map.Range", "reflect.Value.(MapKeys|MapRange)")},
	{concurrent, names("sync.WaitGroup.Go", "sync.*.Try*Lock", "context.AfterFunc", "reflect.(Select|Value.(Try)?(Send|Recv))", "runtime.(Gosched|NumGoroutine)")},
	{inputOutput, names("(os|net|log|syscall)(.|/)*", "io/ioutil.(ReadFile|WriteFile|ReadDir|Temp*)", "path/filepath.(Abs|Glob|Walk*|EvalSymlinks)",
		"fmt.(Print|Scan)*", "database/sql.*", "runtime.(NumCPU|GOMAXPROCS|ReadMemStats)", ebiten+"(.|/)*")},
}

// The libraries' functions that write through an argument, by its number.
var writers = [...]*regexp.Regexp{
	0: names("math/rand(/v2)?.*", ebiten+".GeoM.(Translate|Scale|Rotate|Skew|Concat|Invert)", "math/big.*.(Sub|Mul|Div|Mod|Quo|Rem|Neg|Abs|Exp|Lsh|Rsh|Sqrt)",
		"*.(Add|And|Or|Set*|Store|Swap|CompareAnd*|LoadOr*|LoadAnd*|Write*|Read*|Reset|Push*|Insert*|Move*|Remove|Delete|Clear|Init|Put|Truncate|Encode|Decode)"),
	1: names("append|copy|clear|delete", "sort.(Sort|Stable|Slice|SliceStable|Ints|Strings|Float64s)",
		"slices.(Sort|SortFunc|SortStableFunc|Reverse|Delete*|Insert|Compact*|Replace|AppendSeq)", "maps.(Copy|Insert|DeleteFunc)",
		"sync/atomic.(Add|And|Or|Store|Swap|CompareAndSwap)*", "container/heap.*", "fmt.(Fprint|Append)*", "io.(WriteString|Copy)",
		"encoding/binary.(Write|*(Put|Append)*)", "encoding/*.Decoder.Decode"),
	2: names("encoding/json.Unmarshal", "io.ReadFull"),
	3: names("encoding/binary.(Read|Decode)"),
}

// aliases holds the libraries' functions whose result points into their first argument.
var aliases = names("append", "slices.(All|Values|Backward|Chunk|Clip|Grow)", "maps.(All|Values)", "sort.Reverse", "math/rand(/v2)?.New")

func hazardOf(name key) (kind, bool) {
	for _, h := range hazards {
		if h.names.MatchString(string(name)) {
			return h.kind, !harmless.MatchString(string(name))
		}
	}
	return 0, false
}

// alwaysReported reports whether any use of a library's name is a finding in every game.
func alwaysReported(name key) bool {
	kind, ok := hazardOf(name)
	return ok && kind != anyFloat
}

// libraryFunction gives a hazard a slot of its own, so that `clock: time.Now`
// is reported there if a step calls clock.
func (s *scanner) libraryFunction(e ast.Expr, f *types.Func) []key {
	kind, ok := hazardOf(funcKey(f))
	if !ok {
		return nil
	}
	slot := s.slotAt(e.End()).tagged("hazard")
	s.report(e.Pos(), site{In: slot, Kind: kind, What: label(f)})
	return []key{slot}
}

// label names a function as source code does: rand.IntN, not v2.IntN.
func label(f *types.Func) string {
	return f.Pkg().Name() + strings.TrimPrefix(string(funcKey(f)), f.Pkg().Path())
}

func (s *scanner) libraryVariable(e ast.Expr, v *types.Var) {
	if kind, ok := hazardOf(objectKey(v)); ok {
		s.report(e.Pos(), site{Kind: kind, What: excerpt(e)})
	}
}

// libraryCall judges the calls for which the name is not enough.
func (s *scanner) libraryCall(call *ast.CallExpr) {
	switch name := s.calleeName(call); name {
	case "print", "println":
		s.report(call.Pos(), site{Kind: inputOutput, What: string(name)})
	case "close":
		s.channel(call, "closing a channel")
	case "encoding/gob.Encoder.Encode":
		if contains(s.info.TypeOf(call.Args[0]), true, is[*types.Map]) {
			s.report(call.Pos(), site{Kind: mapOrder, What: "gob's encoding of a map"})
		}
	default:
		if s.orderIsLost(s.at) {
			if kind, ok := hazardOf(name); ok && kind == mapOrder {
				s.sources(call.Fun, true)
			}
		}
	}
}
