"""A program that serves gperftools' pages on a free loopback port, which it prints.

Its binary exists nowhere, so only /pprof/symbol can name its addresses. Each
request is added to ./requests. /debug/pprof/ serves the file named as argument.
"""

import http.server
import pathlib
import struct
import sys
import time

NAMES = {0x401100: "main", 0x401200: "serve", 0x401300: "parse"}
MAPS = b"00401000-00402000 r-xp 00001000 08:01 42 /srv/elsewhere/server\n"
WORDS = [0, 3, 0, 10000, 0, 90, 3, 0x401310, 0x401220, 0x401130, 30, 2, 0x401210, 0x401130, 0, 1, 0]
PAGES = {
    "/pprof/profile": struct.pack(f"={len(WORDS)}Q", *WORDS) + MAPS,
    "/pprof/heap": b"heap profile: 2: 4096 [2: 4096] @ heapprofile\n"
    b"2: 4096 [2: 4096] @ 0x401310 0x401130\n\nMAPPED_LIBRARIES:\n" + MAPS,
    "/pprof/contention": b"--- contention\ncycles/second = 1000000000\n5000 2 @ 0x401210 0x401130\n",
    "/pprof/symbol": b"num_symbols: 3\n",
    "/mute/pprof/profile": struct.pack(f"={len(WORDS)}Q", *WORDS) + MAPS,
    "/empty/pprof/profile": b"",
    "/page/pprof/profile": b"<html><body>Please log in</body></html>\n",
}


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *_):
        with open("requests", "a") as log:
            print(self.command, self.path, file=log)

    def reply(self, body):
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body or b"")

    def do_GET(self):
        path = self.path.split("?")[0]
        if path.startswith("/slow/"):
            time.sleep(60)
        elif path.startswith("/debug/pprof/"):
            self.reply(pathlib.Path(sys.argv[1]).read_bytes())
        else:
            self.reply(PAGES.get(path))

    def do_HEAD(self):
        self.do_GET()

    def do_POST(self):
        asked = self.rfile.read(int(self.headers["Content-Length"])).decode().split("+")
        lines = "".join(f"{address}\t{NAMES[int(address, 16) & ~0xFF]}\n" for address in asked)
        self.reply(lines.encode() if self.path == "/pprof/symbol" else None)


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
