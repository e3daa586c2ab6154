"""The models and files that a method reads. Nothing here imports torch."""

import gzip
import hashlib
import io
import logging
import zlib
from pathlib import Path

from iikae.config.augment import MethodParams
from iikae.errors import InputError
from iikae.files import atomic
from iikae.japanese.words import words
from iikae.pretrained.checkpoints import digest, locate

WORDNET_URL = "https://github.com/bond-lab/wnja/releases/download/v1.1/wnjpn-ok.tab.gz"
VECTORS_URL = "https://dl.fbaipublicfiles.com/fasttext/vectors-crawl/cc.ja.300.vec.gz"


def needs_model(params: MethodParams) -> bool:
    """Whether the method runs a neural model, so that device and precision affect its output."""
    return bool(params.proposing_models)


def check(params: MethodParams) -> None:
    """Raise InputError for what is missing or unfit, before anything slow is loaded."""
    _files(params)
    if params.user_dictionary:
        words("", params.user_dictionary)
    for name in params.proposing_models:
        locate(name).require_masked_lm()


def fingerprints(params: MethodParams) -> list[str]:
    """A revision or a hash for every model and file that the method reads."""
    check(params)
    models = params.proposing_models + ([params.vocabulary] if params.vocabulary else [])
    return [locate(name).fingerprint for name in models] + [digest([f]) for f in _files(params)]


def wordnet_file(params: MethodParams) -> Path:
    return _file(params.wordnet, "wordnet") if params.wordnet else _download(WORDNET_URL, "wordnet")


def vectors_file(params: MethodParams) -> Path:
    return _file(params.vectors, "vectors") if params.vectors else _download(VECTORS_URL, "vectors")


def thesaurus_file(params: MethodParams) -> Path | None:
    return _file(params.thesaurus, "thesaurus") if params.thesaurus else None


def cache_folder() -> Path:
    import pooch

    return Path(pooch.os_cache("iikae"))


def file_identity(path: Path) -> str:
    """Changes when the file does, and is known without reading gigabytes."""
    status = path.stat()
    facts = (str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:24]


def _files(params: MethodParams) -> list[Path]:
    files = [_file(params.user_dictionary, "user_dictionary")] if params.user_dictionary else []
    if params.method == "contextual" and (own := thesaurus_file(params)):
        files.append(own)
    if params.method in ("wordnet", "eda"):
        files.append(wordnet_file(params))
    if params.method == "vectors":
        files.append(vectors_file(params))
    return files


def _file(name: str, parameter: str) -> Path:
    if not (path := Path(name).expanduser()).is_file():
        raise InputError(f"there is no file {name}: check the path given as {parameter}")
    return path.resolve()


def _download(url: str, parameter: str) -> Path:
    import pooch

    path = cache_folder() / url.rpartition("/")[2]
    if not path.exists():
        logging.getLogger(__name__).info("Downloading %s to %s", url, path.parent)
        try:
            with atomic(path) as draft:
                pooch.HTTPDownloader()(url, str(draft), None)
                # Reading to the end checks gzip's checksum, so a cut or wrong reply is not kept.
                with gzip.open(draft) as unpacked:
                    unpacked.seek(0, io.SEEK_END)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(
                f"cannot download {url} ({type(error).__name__}): check the network, "
                f"or fetch the file yourself and give its path as {parameter}"
            ) from None
    return path
