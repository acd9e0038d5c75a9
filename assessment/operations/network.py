"""Where the server listens, and the names by which it is reached."""

import errno
import os
import socket
from ipaddress import ip_address

import psutil

from scoring.errors import InputError


def listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise InputError("--port must be between 0 and 65535.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is taken. Choose another with --port.") from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    # Frees the connection of a client that has vanished.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    return listener


def names_of(listener: socket.socket) -> list[str]:
    """As they stand in an address. The first is the one to hand out."""
    bound = ip_address(listener.getsockname()[0])
    addresses = [bound]
    if bound.is_unspecified:
        up = {name for name, state in psutil.net_if_stats().items() if state.isup}
        own = [
            ip_address(each.address)
            for name, interface in psutil.net_if_addrs().items()
            for each in interface
            if name in up and each.family == listener.family
        ]
        addresses = [*sorted(own, key=lambda each: (each.is_loopback, each.is_link_local)), bound]
    names = [f"[{each}]" if each.version == 6 else str(each) for each in addresses]
    machine = socket.gethostname()
    return names if bound.is_loopback else [*names, machine, f"{machine.partition('.')[0]}.local"]
