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
    """It goes on from what an earlier attempt left in the folder."""
    host = urlsplit(source.address).hostname
    progress(f"Contacting {host}", 0, 0)
    try:
        if source.hub_files:
            return _from_hub(source, folder, progress)
        for address in _addresses(source):
            try:
                if path := _fetch(source, address, folder, progress):
                    return [path]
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
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        """The client reports to a progress bar, and ours may cancel."""

        def __init__(self, total: int | None = None, **_: object) -> None:
            super().__init__(total=total, disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: int = 1) -> None:
            self.n += n
            progress("Downloading", self.n, self.total or 0)

    model = urlsplit(source.address).path.strip("/")
    try:
        return [
            Path(hf_hub_download(model, name, local_dir=folder, token=False, tqdm_class=Bar))
            for name in source.hub_files
        ]
    except ClassmarkError:
        raise
    except Exception as error:  # The client's errors have no closer common class.
        raise URLError(error) from error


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


def _open(address: str, headers: dict[str, str] | None = None) -> HTTPResponse:
    request = Request(address, headers={"User-Agent": f"Classmark/{__version__}"} | (headers or {}))
    response: HTTPResponse = urlopen(request, timeout=TIMEOUT, context=secure_context())
    return response


def _fetch(source: Source, address: str, folder: Path, progress: Progress) -> Path | None:
    path = folder / address.rpartition("/")[2]
    # What the server calls the version of the file that was begun. It sends a changed one whole.
    version_file = path.with_name(f"{path.name}.version")
    headers = {}
    if path.exists() and version_file.exists() and (version := version_file.read_text(encoding="latin-1")):
        # From the last byte that is there, since a range past the end of a whole file is an error.
        headers = {"Range": f"bytes={max(path.stat().st_size - 1, 0)}-", "If-Range": version}
    with _open(address, headers) as response:
        # Some servers, and hotel networks, answer for a missing file with a page.
        if response.headers.get_content_type() == "text/html":
            return None
        rest = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
        with path.open("ab") as file:
            file.truncate(int(rest[1]) if rest else 0)
            # Mirrors agree on a file's date, and not on its tag.
            version = response.headers["Last-Modified"] or response.headers["ETag"] or ""
            version_file.write_text(version, encoding="latin-1")
        _save(source, response, path, progress)
    return path


def _save(source: Source, response: HTTPResponse, path: Path, progress: Progress) -> None:
    done, left = path.stat().st_size, response.length or 0
    total = done + left if left else 0
    if left > shutil.disk_usage(path.parent).free:
        raise ClassmarkError(
            f"{source.title} needs {left / 1e6:,.0f} MB, and the disk has less than that free."
        )
    with path.open("ab") as file:
        while chunk := response.read1(1 << 18):
            if max(done + len(chunk), total) > _LEEWAY * source.download_size:
                file.truncate(0)
                raise ClassmarkError(
                    f"The download is far larger than {source.title} should be; it was stopped."
                )
            done += file.write(chunk)
            progress("Downloading", done, total)
    if done < total:
        raise ConnectionError("the connection was lost")
    if source.sha256 and checksum(path) != source.sha256:
        path.unlink()
        raise ClassmarkError(
            f"The download of {source.title} does not match its checksum, and was not installed."
        )


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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
