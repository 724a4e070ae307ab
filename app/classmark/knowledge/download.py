"""Fetching a source's published file."""

import hashlib
import re
import shutil
import ssl
from datetime import date
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import certifi

from classmark import __version__
from classmark.domain.errors import ClassmarkError
from classmark.domain.progress import Progress
from classmark.knowledge.sources import Source

TIMEOUT = 20
_LARGEST_LISTING = 32 << 20
# A server that sends this many times the usual size is not sending the file that was meant.
_LEEWAY = 4


def download(source: Source, folder: Path, progress: Progress) -> list[Path]:
    host = urlsplit(source.address).hostname
    progress(f"Contacting {host}", 0, 0)
    try:
        if source.hub_files:
            return _from_hub(source, folder, progress)
        for address in _addresses(source):
            try:
                with _open(address) as response:
                    # Some servers, and hotel networks, answer for a missing file with a page.
                    if response.headers.get_content_type() != "text/html":
                        return [_save(source, response, folder / address.rpartition("/")[2], progress)]
            except HTTPError as error:
                error.close()
                if error.code != 404:
                    raise
    except (OSError, HTTPException) as error:
        raise ClassmarkError(
            f"{source.title} could not be downloaded from {host}: {cause_of(error)}. "
            "Try again, or install it from a file."
        ) from error
    raise ClassmarkError(
        f"{host} does not offer {source.title} at its usual address; install it from a file."
    )


def _from_hub(source: Source, folder: Path, progress: Progress) -> list[Path]:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars

    disable_progress_bars()
    model, paths = urlsplit(source.address).path.strip("/"), []
    for name in source.hub_files:
        progress("Downloading", 0, 0)
        try:
            paths.append(Path(hf_hub_download(model, name, local_dir=folder, token=False)))
        except Exception as error:  # The client's errors have no closer common class.
            raise URLError(error) from error
    return paths


def _addresses(source: Source) -> list[str]:
    if source.listed:
        with _open(source.address) as response:
            listing = response.read(_LARGEST_LISTING).decode(errors="replace")
        return [source.address + name for name in sorted(re.findall(source.listed, listing))[-1:]]
    year = date.today().year
    return list(dict.fromkeys(source.address.format(year=year - back) for back in (0, 1)))


def secure_context() -> ssl.SSLContext:
    # The system's authorities cover an institution's proxy; certifi's cover a system that offers none.
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _open(address: str) -> HTTPResponse:
    request = Request(address, headers={"User-Agent": f"Classmark/{__version__}"})
    response: HTTPResponse = urlopen(request, timeout=TIMEOUT, context=secure_context())
    return response


def _save(source: Source, response: HTTPResponse, path: Path, progress: Progress) -> Path:
    total, done, digest = response.length or 0, 0, hashlib.sha256()
    if total > shutil.disk_usage(path.parent).free:
        raise ClassmarkError(
            f"{source.title} needs {total / 1e6:,.0f} MB, and the disk has less than that free."
        )
    with path.open("wb") as file:
        while chunk := response.read1(1 << 18):
            done += file.write(chunk)
            if max(done, total) > _LEEWAY * source.download_size:
                raise ClassmarkError(
                    f"The download is far larger than {source.title} should be; it was stopped."
                )
            digest.update(chunk)
            progress("Downloading", done, total)
    if done < total:
        raise ConnectionError("the connection was lost")
    if source.sha256 and digest.hexdigest() != source.sha256:
        raise ClassmarkError(
            f"The download of {source.title} does not match its checksum, and was not installed."
        )
    return path


def cause_of(error: Exception) -> str:
    if isinstance(error, HTTPError):
        return f"the server answered with error {error.code}"
    reason = error.reason if isinstance(error, URLError) else error
    if isinstance(reason, TimeoutError):
        return "the server did not answer in time"
    if isinstance(reason, ssl.SSLError):
        return "no secure connection could be made"
    if isinstance(error, URLError):
        return "there is no connection to it"
    if isinstance(reason, OSError) and not isinstance(reason, ConnectionError) and reason.strerror:
        return reason.strerror.lower()
    return "the connection was lost"
