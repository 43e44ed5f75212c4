// Prints the frames that Go's runtime finds for a call from an inlined function:
// the return address less 1, then "outer (file:line);inner (file:line)".
package main

import (
	"fmt"
	"path"
	"runtime"
)

type shelf struct{ count int }

//go:noinline
func report() {
	pcs := make([]uintptr, 3)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	stack := ""
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		stack = fmt.Sprintf(";%s (%s:%d)", frame.Function, path.Base(frame.File), frame.Line) + stack
	}
	entry := runtime.FuncForPC(pcs[0] - 1).Entry()
	fmt.Println(pcs[0]-1-entry, stack[1:])
}

func inner() {
	report()
}

func (s *shelf) middle() {
	s.count++
	inner()
}

//go:noinline
func outer(s *shelf) {
	s.middle()
}

func main() {
	outer(&shelf{})
}
