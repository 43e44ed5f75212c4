#!/usr/bin/env bats
# Names from a process's /pprof/symbol. Every server here is on loopback.
# shellcheck disable=SC2154 # run sets $stderr

load ../support/symbolize

setup() {
	enter_scratch
	need curl
	export no_proxy=127.0.0.1
	printf '%s\n' '# module 0000000a addr=offset bias=0x400000 path=/srv/app 0' \
		'[app]@0000000a+0x11f1;[app]@0000000a+0x1136 5' '[app]@0000000a+0x9999 2' >in
	printf '%b\n' '0x00000000004011f1\tmain' '0x401136 _Z4spinl--mix' >symbols
}

teardown() {
	[ -z "${server:-}" ] || kill "$server"
}

# serve COMMAND...: starts one that writes its port to a file, and sets $url.
serve() {
	"$@" >/dev/null 3>&- &
	server=$!
	for _ in $(seq 200); do
		[ -s port ] || sleep 0.05
	done
	url=http://127.0.0.1:$(cat port)
}

serve_mock() {
	need python3
	serve python3 "$ROOT/tests/programs/symbol_server.py"
}

NAMED=$'[app] 2\nmain;spin;mix 5'

@test "run-time addresses are posted once, and the replies demangled" {
	serve_mock
	gives "$NAMED" --server "$url/pprof/symbol" in
	same "$(cat requests)" '/pprof/symbol 0x401136+0x4011f1+0x409999'
}

@test "frames that hold their own lines stand beside those that the server names" {
	serve_mock
	printf '%s\n' '# module 0000000b addr=line source=main.go 0' 'main.wait@0000000b+0xb 3' >>in
	gives $'[app] 2\nmain.wait 3\nmain;spin;mix 5' --server "$url/pprof/symbol" in
}

@test "a server that refuses a POST, as current Go does, is asked in short GETs" {
	serve_mock
	seq -f '[app]@0000000a+0x%g 1' 1 1135 >>in
	gives $'[app] 1137\nmain;spin;mix 5' --server "$url/get-only" in
	same "$(wc -l <requests)" 2
	same "$(cut -d' ' -f2 requests | tr + '\n' | sort -u | grep -c '^0x40....$')" 1138
}

@test "no message shows a URL's password" {
	serve_mock
	for secret in hunter2 'hunter2@x'; do
		run -1 symbolize --server "http://ann:$secret@${url#http://}/broken" in
		has "$output" " $url/broken/pprof/symbol: "
		lacks "$output" hunter2
	done
}

@test "the endpoint follows from a profile's URL" {
	serve_mock
	for given in "${url#http://}" "$url/" "$url/pprof/profile?seconds=3" \
		"$url/debug/pprof/heap" "$url/debug/pprof/" "$url/prefix"; do
		gives "$NAMED" --server "$given" in
	done
	same "$(cut -d' ' -f1 requests | uniq)" \
		$'/pprof/symbol\n/debug/pprof/symbol\n/prefix/pprof/symbol'
}

@test "a redirect is followed with the same request" {
	serve_mock
	gives "$NAMED" --server "$url/moved" in
}

@test "operator-- is not taken for inlining, and CRLF is read" {
	printf '%s\r\n' '0x4011f1 Iter::operator--()' '0x401136 Iter::operator--(int)--step' >symbols
	serve_mock
	gives $'Iter::operator--;Iter::operator--;step 5\n[app] 2' --server "$url" in
}

@test "only the real operator-- is kept whole, and pprof's tags are dropped" {
	printf '%s\n' '0x4011f1 my_operator--V::operator---sub' \
		'0x401136 spin(long)<0000000000001159>--I::operator----mix<12345678>' >symbols
	serve_mock
	gives $'[app] 2\nmy_operator;V::operator-;sub;spin;I::operator--;mix<12345678> 5' --server "$url" in
}

@test "a server does not hide that the symbolizer failed" {
	build app
	shell_script dies 'exit 1'
	serve_mock
	probed app | sed 's/addr=/bias=0x0 addr=/; s/0000000a/0000000b/' >local
	run -0 symbolize --server "$url" --symbolizer ./dies in local
	has "$output" 'dies failed'
}

@test "a file here with the server's path is used only if its build id matches" {
	build app
	printf '0x%x remote\n' "$(probe_offset app)" >symbols
	serve_mock
	gives 'app;remote 7' --server "$url" <(located 'addr=offset bias=0x0 path=app' "$(probe_offset app)")
	probed app | sed 's/addr=/bias=0x0 addr=/' >in
	gives "$INLINED" --server "$url" in
	build app -DREBUILT
	gives 'app;remote 7' --server "$url" in
}

@test "a portable profile needs the server no more" {
	serve_mock
	symbolize --server "$url" --embed in >portable
	gives "$NAMED" portable
}

@test "--save-symbols keeps the answers as the server gave them" {
	serve_mock
	gives "$NAMED" --server "$url" --save-symbols saved in
	same "$(cat saved)" $'0x0000000000401136 _Z4spinl--mix\n0x00000000004011f1 main'
	run -2 symbolize --save-symbols saved in
}

@test "named stacks need no request" {
	serve_mock
	gives 'a 1' --server "$url" --save-symbols saved <<<'a 1'
	[ ! -e requests ]
	same "$(wc -c <saved)" 0
}

@test "an error, a time-out or a useless reply fails and names the URL" {
	serve_mock
	while read -r mode seconds cause; do
		run -1 --separate-stderr symbolize --server "$url/$mode" --timeout "$seconds" in
		empty "$output"
		has "$stderr" "$url/$mode/pprof/symbol: $cause"
	done <<-'END'
		broken 30 HTTP status 500
		slow 0.2 timed out
		empty 30 the reply is empty
		html 30 the reply is not a list of symbols
		stripped 30 the server has no symbols
	END
	run -2 symbolize --server "$url" --timeout 0 in
}

@test "without curl it says so" {
	run -1 env PATH="$PWD" "$BIN/symbolize" --server 127.0.0.1:1 in
	has "$output" 'needs curl'
}

@test "Go's own endpoint names its functions" {
	need go
	cat >main.go <<-'END'
		package main

		import ("fmt"; "net"; "net/http"; _ "net/http/pprof"; "os"; "reflect")

		type Box struct{}

		//go:noinline
		func (b *Box) Fill() { fmt.Println(b) }

		func main() {
			l, _ := net.Listen("tcp", "127.0.0.1:0")
			os.WriteFile("address", []byte(fmt.Sprint(reflect.ValueOf((*Box).Fill).Pointer())), 0o600)
			os.WriteFile("port", []byte(fmt.Sprint(l.Addr().(*net.TCPAddr).Port)), 0o600)
			http.Serve(l, nil)
		}
	END
	CGO_ENABLED=0 go build -o server main.go
	serve ./server
	gives 'app;main.(*Box).Fill 7' --server "$url/debug/pprof/heap" \
		<(located addr=runtime $(($(cat address) + 1)))
}
