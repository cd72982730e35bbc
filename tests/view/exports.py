"""Reading back what an export holds."""

import json
import re
import zlib
from base64 import b64decode


def unpacked(text):
    return json.loads(zlib.decompress(b64decode(text)))


def contents(html):
    """The data of the first board in some HTML, with the frames and the game unpacked."""
    data = json.loads(re.search(r"data-board='(.*?)'", html)[1])
    values, kit = data["values"], data["kit"]
    frames = unpacked(values["_frames"])["frames"] + values["_recent"]["frames"]
    return {**values, "frames": frames, "kit": kit, "game": kit and unpacked(kit["game"])}
