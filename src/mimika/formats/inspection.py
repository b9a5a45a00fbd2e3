"""Inspect a head, and write what was found: as a page, as JSON, or as the mended head."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from mimika.errors import MimikaError
from mimika.face.fap_zones import Zones
from mimika.face.faults import Fault, find_faults
from mimika.face.head import Head
from mimika.face.mpeg4 import POINTS, STEPS_IN_A_DISTANCE, measure_units
from mimika.face.zones import Zone
from mimika.formats import xface
from mimika.formats.fdp import Fdp, read_fdp
from mimika.formats.fdp_faults import mend_numbers, mend_regions
from mimika.formats.fdp_regions import faps_of, set_zone
from mimika.formats.folder import MissingFileError
from mimika.formats.heads import find_head
from mimika.formats.inspection_page import page
from mimika.formats.outputs import atomically, check_writable
from mimika.motion.curves import Motion

EXTENSIONS = (".html", ".json", ".fdp")


@dataclass(eq=False)
class Inspection:
    name: str
    faults: list[Fault] = field(default_factory=list)
    zones: Zones | None = None
    """None if the meshes are missing."""
    cures: dict[str, Zone] = field(default_factory=dict)
    fdp: Fdp | None = None
    """The head's own file, mended."""
    inputs: tuple[Path, ...] = ()

    def summary(self) -> dict[str, Any]:
        """All that was found, as JSON holds it. Lengths are millimetres."""
        found: dict[str, Any] = {"head": self.name, "faults": list(map(asdict, self.faults))}
        if self.zones is None:
            return found | {"fapus": {}, "points": {}, "proposed_radii": {}}
        head, points = self.zones.head, {}
        for name in filter(head.has, POINTS):
            zone = self.zones.zones.get(name)
            place = [round(x, 2) for x in head.rest[head.points[name]].tolist()]
            points[name] = {"place": place, "faps": faps_of(name), "radii": zone and zone.radii}
        units = measure_units(head).items()
        return found | {
            "fapus": {f"{unit}0": round(step * STEPS_IN_A_DISTANCE, 2) for unit, step in units},
            "millimetres_in_a_unit": head.scale,
            "points": points,
            "proposed_radii": {name: zone.radii for name, zone in self.cures.items()},
        }

    def save(self, paths: Sequence[Path]) -> None:
        """Write each file, once it is known that all can be written."""
        check_reports(paths, self.inputs)
        files: dict[Path, bytes] = {}
        for path in paths:
            if path.suffix.lower() == ".fdp":
                files |= self._mended(path)
            elif path.suffix.lower() == ".json":
                files[path] = json.dumps(self.summary(), indent=1).encode() + b"\n"
            else:
                files[path] = page(self.summary(), self.faults, self.zones).encode(errors="replace")
        for path in files:
            check_writable(path, self.inputs)
        for path, content in files.items():
            with atomically(path) as draft:
                draft.write_bytes(content)

    def _mended(self, path: Path) -> dict[Path, bytes]:
        if self.fdp is None:
            assert self.zones is not None
            return _not_over_others(xface.export(Zones(self.zones.head, self.cures), path), path)
        # The meshes and textures must lie beside the new file as they do beside the old one.
        folder = self.fdp.path.absolute().parent
        used = self.zones.head.files[1:] if self.zones else ()
        copies = {path.parent / file.relative_to(folder): file.read_bytes() for file in used}
        return _not_over_others(copies | {path: xface.xml_bytes(self.fdp.root)}, path)


def _not_over_others(files: dict[Path, bytes], output: Path) -> dict[Path, bytes]:
    """The files that need writing. The user named only `output`, so only that may be replaced."""
    there = [p for p in files if p != output and os.path.isfile(p)]  # noqa: PTH113 (any name)
    for path in there:
        if path.read_bytes() != files[path]:
            reason = f"it needs '{path}', which is another file; move that, or use another folder"
            raise MimikaError(f"cannot write '{output}': {reason}")
    return {path: content for path, content in files.items() if path not in there}


def check_reports(paths: Sequence[Path], inputs: Sequence[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in EXTENSIONS:
            raise MimikaError(f"inspect writes {', '.join(EXTENSIONS)}, and not '{path}'")
        check_writable(path, inputs)


def inspect(name: str, motion: Motion | None = None) -> Inspection:
    """The faults of a head over the range of each FAP, or over a motion."""
    found = Inspection(Path(name).name, inputs=(Path(name),))
    if Path(name).suffix.lower() == ".fdp":
        found.fdp = read_fdp(Path(name))
        found.faults += mend_numbers(found.fdp)
    try:
        head = find_head(name)
    except MissingFileError as error:
        if found.fdp is None:
            raise
        found.faults.append(Fault("missing_file", None, f"{error}, so only the .fdp was checked"))
        return found
    if not (head.sections or head.zones):
        raise MimikaError(f"'{name}' moves by morph targets, and has no feature points to inspect")

    faults, found.cures = find_faults(head, motion)
    found.zones, found.inputs = Zones(head), head.files
    found.faults += [*_misplaced(head), *faults]
    if found.fdp:
        cured, (model, _) = Zones(head, found.cures), found.fdp.model()
        found.faults += mend_regions(found.fdp, model, cured)
        for region in found.fdp.regions:
            if (point := region.attrib["name"].strip()) in found.cures:
                set_zone(region, point, cured)
    return found


def _misplaced(head: Head) -> list[Fault]:
    chin = ("2.1", "2.10")
    if head.has(*chin) and np.diff(head.rest[[head.points[name] for name in chin], 1]) < 0:
        return [
            Fault("misplaced", "2.1", "2.1 is the lowest point of the chin, but lies above 2.10")
        ]
    return []
