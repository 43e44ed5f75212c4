// Writes each of Go's profiles into the current folder. With the argument
// "serve" it instead keeps busy and serves them on a loopback port, which it prints.
package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	_ "net/http/pprof"
	"os"
	"runtime"
	"runtime/pprof"
	"sync"
	"time"
)

var sink uint64
var kept [][]byte
var last []byte

// It is inlined.
func mix(x uint64) uint64 { return (x^x>>7)*2654435761 + 1 }

//go:noinline
func spin(n int) {
	for i := 0; i < n; i++ {
		sink = mix(sink)
	}
}

type Box[T any] struct{ v T }

//go:noinline
func (b *Box[T]) Fill(n int) { spin(n) }

//go:noinline
func descend(depth int) {
	if depth == 0 {
		spin(100e6)
		return
	}
	descend(depth - 1)
}

//go:noinline
func keep() {
	for i := 0; i < 4000; i++ {
		kept = append(kept, make([]byte, 4096))
	}
}

//go:noinline
func churn() {
	for i := 0; i < 20000; i++ {
		last = make([]byte, 2048)
	}
}

func contend(lock *sync.Mutex, done *sync.WaitGroup) {
	for i := 0; i < 10; i++ {
		lock.Lock()
		time.Sleep(2 * time.Millisecond)
		lock.Unlock()
	}
	done.Done()
}

func save(kind, name string, debug int) {
	file, _ := os.Create(name)
	pprof.Lookup(kind).WriteTo(file, debug)
	file.Close()
}

func main() {
	runtime.SetBlockProfileRate(1)
	runtime.SetMutexProfileFraction(2)
	var lock sync.Mutex
	var done sync.WaitGroup
	for i := 0; i < 3; i++ {
		done.Add(1)
		go contend(&lock, &done)
		go func() { time.Sleep(time.Hour) }()
	}
	done.Wait()
	keep()
	churn()
	runtime.GC()
	if len(os.Args) > 1 {
		listener, _ := net.Listen("tcp", "127.0.0.1:0")
		fmt.Println(listener.Addr().(*net.TCPAddr).Port)
		go http.Serve(listener, nil)
		for {
			descend(2)
		}
	}
	save("heap", "go-heap.pb.gz", 0)
	save("heap", "go-heap.txt", 1)
	save("allocs", "go-allocs.pb.gz", 0)
	save("block", "go-block.txt", 1)
	save("mutex", "go-mutex.pb.gz", 0)
	save("mutex", "go-mutex.txt", 1)
	save("goroutine", "go-goroutine.txt", 1)
	file, _ := os.Create("go-cpu.pb.gz")
	pprof.StartCPUProfile(file)
	pprof.Do(context.Background(), pprof.Labels("phase", "fill"), func(context.Context) { (&Box[int]{}).Fill(200e6) })
	descend(2)
	pprof.StopCPUProfile()
	file.Close()
}
