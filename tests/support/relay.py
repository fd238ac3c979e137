"""A loopback port that leads to another, over connections that can be made to fall silent.

A new `target_port` holds for new connections only.
"""

import select
import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", 0), None)
        self.port, self.target_port = self.server_address[1], target_port
        self._era = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def silence(self):
        """The open connections stay open and carry nothing more. New ones work."""
        self._era += 1

    def finish_request(self, client, _address):
        era = self._era
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.target_port)) as far:
            while True:
                for end in select.select([client, far], [], [])[0]:
                    if not (data := end.recv(65536)):
                        return
                    if era == self._era:
                        (far if end is client else client).sendall(data)
