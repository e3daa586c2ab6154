"""The livedoor news corpus, by RONDHUIT (CC BY-ND 2.1 JP)."""

import logging
import re
from pathlib import Path

from iikae.errors import InputError

URL = "https://www.rondhuit.com/download/ldcc-20140209.tar.gz"
SHA256 = "b17606ed8c670013a3809100a9e6104701baab62cc019abc262111bd2acf1063"

_ARTICLE = re.compile(
    r"(?P<url>https?://\S+)\n(?P<date>\d{4}-\d\d-\d\dT\S+)\n(?P<text>.*)", re.DOTALL
)

log = logging.getLogger(__name__)


def download_livedoor() -> Path:
    """The official archive, checked against its checksum and kept in the user's cache."""
    import pooch

    folder, name = pooch.os_cache("iikae"), URL.rpartition("/")[2]
    if not (folder / name).exists():
        log.info("Downloading the livedoor corpus from %s", URL)
    try:
        return Path(pooch.retrieve(URL, f"sha256:{SHA256}", name, folder))
    except (OSError, ValueError) as error:
        cause = "it arrived with the wrong checksum" if "SHA256" in str(error) else error
        raise InputError(
            f"cannot download the livedoor corpus from {URL} ({cause}): "
            "fetch it yourself and set corpus.path to the archive"
        ) from None


def parse_article(content: str) -> dict[str, str] | None:
    """An article's url, date and text (its title and body), or None for any other file."""
    match = _ARTICLE.fullmatch(content)
    return match.groupdict() if match else None
