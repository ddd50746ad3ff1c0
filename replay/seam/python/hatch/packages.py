"""Puts each module in the wheel as a package, since only a package can tell type checkers that it is typed."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Packages(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = tempfile.TemporaryDirectory()
        for module in Path(self.root).glob("benchcol_*.py"):
            package = Path(self.staging.name, module.stem)
            package.mkdir()
            shutil.copyfile(module, package / "__init__.py")
            (package / "py.typed").touch()
            build_data["force_include"][str(package)] = module.stem
        for notice in ("LICENSE", "NOTICE"):
            if (path := Path(self.root, "../../..", notice).resolve()).exists():
                build_data["extra_metadata"][str(path)] = notice

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()
