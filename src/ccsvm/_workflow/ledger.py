"""The record of what ccsvm wrote in a folder of results, so that it replaces nothing else."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ccsvm.errors import InputError
from ccsvm.files import atomic_path, before_placing, file_checksum

LEDGER = "ccsvm-files.json"

# Nobody edits these, and there are many, so they are known by name and not by content.
_SCRATCH = ("work/", "logs/")
_ANY_CONTENT = "*"
_WRITTEN = re.compile(r"^Wrote ([0-9a-f]{64}) (.+)$", re.MULTILINE)
_NOBODYS = re.compile(r"\.partial-[0-9a-f]{32}.*|\.DS_Store|Thumbs\.db|\.snakemake_timestamp")
# Results format 1 had no ledger. These are all the names that it wrote, besides a set's figures.
_FORMAT_1 = re.compile(
    r"""(predictions|fits|datasets|confidences|curves)\.parquet
    | metrics\.csv | manifest\.json | summary\.txt | report\.html
    | tables/(datasets|gmean|auc|sensitivity|specificity|f1|mcc|average_precision|cost_curve_area
        | analysis/(published|claims|all_metrics|seconds|across_sets|within_sets_(gmean|auc)
            |trained_cost_area|(cheapest|significant)_ranges|troubled_fits|(tuned_)?cost_error
            |savings))\.(csv|md|tex)
    | figures/overview/(roc|precision_recall|(hindsight|trained)_cost_curve|brier|cost_difference
        |cheapest|cost_factor|confidence|noise|critical_difference_(gmean|auc)|quality_time
        |cost_lines|boundary)(-page\d+)?\.(pdf|png)""",
    re.VERBOSE,
)


class Ledger:
    """Maps each file of ours to its checksum, or to `*` if it is known by name."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries = self._read() if (folder / LEDGER).exists() else self._of_format_1()
        self._entries |= self._logged()
        self._claimed: list[str] = []

    def claim(self, outputs: Iterable[Path], inputs: Collection[Path]) -> None:
        """Take these files and folders for a run, or raise if that would destroy anything."""
        names = list(self._names(outputs))
        existing = [file for name in names for file in self._files_at(name)]
        sources = {path.resolve() for path in inputs}
        for path in (self._folder / name for name in existing if not name.startswith(_SCRATCH)):
            if path.resolve() in sources:
                raise InputError(f"this run would replace its own input, {path}; copy it elsewhere")
        if foreign := sorted(name for name in existing if not self._is_ours(name)):
            more = f" and {len(foreign) - 1} more" if foreign[1:] else ""
            raise InputError(
                f"this run would replace {self._folder / foreign[0]}{more}, which ccsvm did not "
                "write or which changed since; move that away, or work in another folder (--dir)"
            )
        # Only scratch is claimed on disk, since a kill would leave the claim standing.
        self._entries |= {name: _ANY_CONTENT for name in names if name.startswith(_SCRATCH)}
        self._claimed = [name for name in names if not name.startswith(_SCRATCH)]
        self._write()

    def settle(self) -> None:
        """Record what is now at the claimed paths."""
        for name in (file for claimed in self._claimed for file in self._files_at(claimed)):
            self._entries[name] = file_checksum(self._folder / name)
        self._entries = {n: e for n, e in self._entries.items() if (self._folder / n).exists()}
        self._write()

    def remove_outdated(self, outputs: Iterable[Path], inputs: Collection[Path]) -> None:
        """Remove the figures and tables of ours that are none of these outputs, nor in one."""
        current = {file for name in self._names(outputs) for file in self._files_at(name)}
        shown = (name for name in self._entries if name.startswith(("figures/", "tables/")))
        self.remove(set(shown) - current, inputs)

    def remove(self, names: Iterable[str], inputs: Collection[Path]) -> None:
        """Remove those of these files that are ours."""
        sources = {path.resolve() for path in inputs}
        for name in names:
            path = self._folder / name
            if self._is_ours(name) and path.resolve() not in sources:
                path.unlink()
                del self._entries[name]
        self._write()

    def _is_ours(self, name: str) -> bool:
        path = self._folder / name
        if name.startswith(_SCRATCH) and self._entries.get(name) == _ANY_CONTENT:
            return True
        return path.is_file() and self._entries.get(name) == file_checksum(path)

    def _names(self, paths: Iterable[Path]) -> Iterator[str]:
        inside = (path for path in paths if path.is_relative_to(self._folder))
        return (path.relative_to(self._folder).as_posix() for path in inside)

    def _files_at(self, name: str) -> list[str]:
        path = self._folder / name
        if not path.is_dir():
            return [name] if path.exists() or path.is_symlink() else []
        files = (f for f in path.rglob("*") if not (f.is_dir() or _NOBODYS.fullmatch(f.name)))
        return list(self._names(files))

    def _read(self) -> dict[str, str]:
        path = self._folder / LEDGER
        try:
            entries = dict(json.loads(path.read_bytes())["files"])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged; move {self._folder} away") from error
        return {name: entry for name, entry in entries.items() if _stays_inside(name)}

    def _logged(self) -> dict[str, str]:
        """What the jobs of a killed run wrote, as their logs tell it."""
        logs = (log.read_text("utf-8", "replace") for log in self._folder.glob("logs/*.log"))
        return {
            name: checksum
            for checksum, path in _WRITTEN.findall("\n".join(logs))
            for name in self._names([Path(path)])
            if self._entries.get(name) not in (checksum, _ANY_CONTENT) and _stays_inside(name)
            if Path(path).is_file() and file_checksum(path) == checksum
        }

    def _write(self) -> None:
        with atomic_path(self._folder / LEDGER) as partial:
            partial.write_text(json.dumps({"files": self._entries}, indent=0, sort_keys=True))

    def _of_format_1(self) -> dict[str, str]:
        folder = self._folder
        loaded = {log.stem for log in folder.glob("logs/load/*.log")}
        loaded &= {task.stem for task in folder.glob("work/tasks/*.npz")}
        try:
            manifest = json.loads((folder / "manifest.json").read_bytes())
            finished = set(manifest["data"]) if "metrics_sha256" in manifest else set()
        except (OSError, KeyError, TypeError, ValueError):
            finished = set()
        if not (loaded or finished):
            return {}
        entries = {name: _ANY_CONTENT for part in _SCRATCH for name in self._files_at(part)}
        if finished:
            sets = "|".join(map(re.escape, loaded | finished))
            figure = re.compile(rf"figures/(roc|precision_recall|cost_curve)/({sets})\.(pdf|png)")
            for name in self._files_at("."):
                if _FORMAT_1.fullmatch(name) or figure.fullmatch(name):
                    entries[name] = file_checksum(folder / name)
            entries["metrics.csv"] = manifest["metrics_sha256"]
        return entries


def _stays_inside(name: str) -> bool:
    """A folder can come from someone else, and must not name files outside itself."""
    return not (Path(name).anchor or ".." in Path(name).parts)


@contextmanager
def logging_writes() -> Iterator[None]:
    """Print each file's checksum before the file appears, so that no kill leaves it unknown."""

    def log(partial: Path, destination: Path) -> None:
        print(f"Wrote {file_checksum(partial)} {destination}", flush=True)

    before_placing.append(log)
    try:
        yield
    finally:
        before_placing.remove(log)


def remove_partial_files(folder: Path) -> None:
    """What a killed run was writing."""
    for file in folder.rglob(".partial-*"):
        if _NOBODYS.fullmatch(file.name):
            file.unlink(missing_ok=True)
