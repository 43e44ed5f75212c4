#!/usr/bin/env python3
"""A pprof symbol endpoint on loopback. Writes its port to the file `port`.

It names addresses from the file `symbols`, and adds each request to `requests`.
The first part of a path may ask for a way to misbehave.
"""

import http.server
import os
import pathlib
import time

CANNED = {
    "empty": b"",
    "html": b"<html>Sign in</html>\n",
    "stripped": b"num_symbols: 0\n",
}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.path, _, query = self.path.partition("?")
        self.answer(query)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path.startswith("/get-only/"):
            self.reply(405, b"Method Not Allowed\n")
        else:
            self.answer(body)

    def answer(self, body):
        with open("requests", "a") as log:
            print(self.path, body, file=log)
        mode = self.path.split("/")[1]
        if mode == "slow":
            time.sleep(5)
        elif mode == "moved":
            self.reply(302, b"", Location="/pprof/symbol")
        elif mode == "broken":
            self.reply(500, b"0x1136 wrong\n")
        elif mode in CANNED:
            self.reply(200, CANNED[mode])
        else:
            asked = {int(word, 16) for word in body.split("+")}
            lines = pathlib.Path("symbols").read_bytes().splitlines(keepends=True)
            known = [line for line in lines if int(line.split()[0], 16) in asked]
            first = b"num_symbols: 1\n" if mode == "debug" else b""
            self.reply(200, first + b"".join(known))

    def reply(self, status, body, **headers):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
pathlib.Path("port.new").write_text(str(server.server_port))
os.rename("port.new", "port")
server.serve_forever()
