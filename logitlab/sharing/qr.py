"""A link as a QR code, with the reasons why a phone might not open it."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno

from logitlab.text.message import Message, say

MOST_BYTES = 2953  # of the largest code
DENSE_VERSION = 15  # from here on a code has over 75 squares a side


@dataclass(frozen=True)
class QrCode:
    picture: str  # an SVG as a data URI; empty if the link is too long
    cautions: list[Message]


def qr_code_of(url: str) -> QrCode:
    cautions, picture = [], ""
    if len(url.encode()) > MOST_BYTES:
        cautions.append(
            say(
                "This link has {length:,} characters, and a QR code holds at most {most:,}. Send"
                " the link instead.",
                length=len(url),
                most=MOST_BYTES,
            )
        )
    else:
        code = segno.make_qr(url, error="L")
        picture = code.svg_data_uri(light="white", omitsize=True)
        if int(code.version) >= DENSE_VERSION:
            cautions.append(say("The link is long, so this code can be scanned only from nearby."))
    if _is_this_machine(host := urlsplit(url).hostname or ""):
        cautions.append(
            say(
                "The link points at {host}, which works only on this computer, so no phone can"
                " open it. Open the app at an address that others can reach, and share from there.",
                host=host,
            )
        )
    return QrCode(picture, cautions)


def _is_this_machine(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
