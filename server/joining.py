"""The table's key, and the address at which a phone joins."""

import ipaddress
import re
import secrets
import socket
from pathlib import Path

import ifaddr

from ..errors import DicetowerError

_VIRTUAL = ("docker", "br-", "veth", "virbr", "tun", "utun", "tailscale", "vmnet", "wg")


def table_key(folder: Path) -> str:
    """The key kept in the data folder, made on first use so that phones stay joined."""
    path = folder / "table.key"
    try:
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)
        key = path.read_text(encoding="utf-8-sig", errors="replace").strip()
        if not key:
            key = secrets.token_urlsafe(16)
            path.write_text(f"{key}\n", encoding="utf-8")
    except OSError as error:
        raise DicetowerError(f"Cannot keep the table's key in {path}: {error.strerror}.") from error
    if not re.fullmatch(r"[\w-]{16,}", key, re.ASCII):
        raise DicetowerError(
            f"The key in {path} must be 16 or more letters and digits. Delete it to get a new one."
        )
    return key


def join_address(port: int, key: str) -> str:
    """The remote's address on the local network. Found afresh, as Wi-Fi may come up late."""
    found = [
        (adapter.nice_name.startswith(_VIRTUAL), ipaddress.IPv4Address(entry.ip))
        for adapter in ifaddr.get_adapters()
        for entry in adapter.ips
        if isinstance(entry.ip, str)
    ]
    usable = [pair for pair in found if not (pair[1].is_loopback or pair[1].is_link_local)]
    if usable:
        host = str(min(usable, key=lambda pair: (pair[0], not pair[1].is_private))[1])
    else:
        host = f"{socket.gethostname().split('.')[0]}.local"
    return f"http://{host}:{port}/remote?key={key}"
