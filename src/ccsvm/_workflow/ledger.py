"""The record of what ccsvm wrote in a folder of results, so that it replaces nothing else."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ccsvm.errors import InputError
from ccsvm.files import atomic_path, file_checksum

LEDGER = "ccsvm-files.json"

# Nobody edits these, and there are many, so they are known by name and not by content.
_SCRATCH = ("work/", "logs/")
_ANY_CONTENT = "*"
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
    """Maps each file of ours to its checksum, or to `*` while a run may be writing it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._entries = self._read() if (folder / LEDGER).exists() else self._of_format_1()

    def claim(self, outputs: Iterable[str], inputs: Collection[Path]) -> None:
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
        self._entries |= dict.fromkeys(names, _ANY_CONTENT)
        self._write()

    def settle(self) -> None:
        """Record what is now at the claimed paths."""
        for claimed in [name for name, entry in self._entries.items() if entry == _ANY_CONTENT]:
            del self._entries[claimed]
            for name in self._files_at(claimed):
                is_scratch = name.startswith(_SCRATCH)
                self._entries[name] = (
                    _ANY_CONTENT if is_scratch else file_checksum(self._folder / name)
                )
        self._entries = {n: e for n, e in self._entries.items() if (self._folder / n).exists()}
        self._write()

    def remove_outdated(self, outputs: Iterable[str], inputs: Collection[Path]) -> None:
        """Remove the figures and tables of ours that are none of these outputs, nor in one."""
        current = {file for name in self._names(outputs) for file in self._files_at(name)}
        sources = {path.resolve() for path in inputs}
        for name in self._entries.keys() - current:
            path = self._folder / name
            shown = name.startswith(("figures/", "tables/"))
            if shown and self._is_ours(name) and path.resolve() not in sources:
                path.unlink()
                del self._entries[name]
        self._write()

    def _is_ours(self, name: str) -> bool:
        path = self._folder / name
        if any(self._entries.get(str(p)) == _ANY_CONTENT for p in (name, *Path(name).parents)):
            return True
        return path.is_file() and self._entries.get(name) == file_checksum(path)

    def _names(self, paths: Iterable[str]) -> Iterator[str]:
        prefix = f"{self._folder}/"
        return (path.removeprefix(prefix) for path in paths if path.startswith(prefix))

    def _files_at(self, name: str) -> list[str]:
        path = self._folder / name
        if not path.is_dir():
            return [name] if path.exists() or path.is_symlink() else []
        files = (f for f in path.rglob("*") if not (f.is_dir() or _NOBODYS.fullmatch(f.name)))
        return [str(file.relative_to(self._folder)) for file in files]

    def _read(self) -> dict[str, str]:
        path = self._folder / LEDGER
        try:
            entries = dict(json.loads(path.read_bytes())["files"])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path} is damaged; move {self._folder} away") from error
        # A folder can come from someone else, and must not name files outside itself.
        return {n: e for n, e in entries.items() if not {"/", ".."} & set(Path(n).parts)}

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


def remove_partial_files(folder: Path) -> None:
    """What a killed run was writing."""
    for file in folder.rglob(".partial-*"):
        if _NOBODYS.fullmatch(file.name):
            file.unlink(missing_ok=True)
