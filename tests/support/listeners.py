"""Runs a command beside listeners of our own. Start it only in a private network.

HTTP answers on ports 8001 and 8002 of both loopback addresses, and on `service.sock` in the working directory.
Each connection adds a line to `arrivals`. A connection to 127.0.0.1:8009 hangs.
"""

import os
import select
import socket
import subprocess
import sys
import threading


def answer(client, name):
    with client:
        with open("arrivals", "a") as log:
            log.write(f"{name}\n")
        with client.makefile("rb") as request:
            head = b"".join(iter(lambda: request.readline().rstrip(), b""))
        body = f"hello from {name}\n".encode() + (b"x" * 3_000_000 if b"/large" in head else b"")
        if head:
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))


def serve(listener, name):
    while True:
        answer(listener.accept()[0], name)


def main():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []
    if os.path.exists("service.sock"):
        os.unlink("service.sock")
    places = [(socket.AF_UNIX, os.path.abspath("service.sock"), "unix")]
    for port in (8001, 8002):
        places += [(socket.AF_INET, ("127.0.0.1", port), port), (socket.AF_INET6, ("::1", port), port)]
    for family, address, name in places:
        listener = socket.create_server(address, family=family)
        threading.Thread(target=serve, args=(listener, name), daemon=True).start()
    with socket.create_server(("127.0.0.1", 8009), backlog=0) as full, socket.create_connection(full.getsockname()):
        select.select([full], [], [])
        sys.exit(subprocess.run(sys.argv[1:]).returncode)


main()
