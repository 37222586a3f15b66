"""serve.py FOLDER [PORT]: serves the site on loopback, with the headers that allow threads."""
import functools
import http.server
import sys


class Handler(http.server.SimpleHTTPRequestHandler):
    extensions_map = {".wasm": "application/wasm", ".js": "text/javascript"}

    def end_headers(self):
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, *arguments):
        pass


def listen(folder, port):
    return http.server.ThreadingHTTPServer(("127.0.0.1", port), functools.partial(Handler, directory=folder))


def main(folder, port="8000"):
    try:
        server = listen(folder, int(port))
    except OSError:  # in use, so any other will do
        server = listen(folder, 0)
    print(f"Talus is at http://127.0.0.1:{server.server_port}/ until Ctrl+C", flush=True)
    try:
        server.serve_forever()
    except KeyboardInterrupt:
        pass


main(*sys.argv[1:])
