"""One view of one head, at one size."""

import io

import numpy as np
from PIL import Image

from mimika.arrays import Floats, Integers, Mask, Pixels, unit
from mimika.face.head import WHOLE, Head, Pose
from mimika.render import lighting, raster
from mimika.render.kernel import f32, kernel
from mimika.render.lanes import Lanes, lanes, load, store
from mimika.render.section import draw_sections
from mimika.render.views import CLEAR, VIEWS, Layer

BACKDROP = np.array([[92, 126, 152], [62, 88, 114]])
"""From the top down: a plain, cool ground that every skin tone stands out from."""

CAMERA_DISTANCE = 1100.0
"""Millimetres. A section is seen from infinitely far, so that its depths line up."""
SURFACE_STEP = 2.5
"""Samples further apart in depth than this many pixels lie on different surfaces."""
SLAB = 10.0
"""Triangles are drawn from near to far in slabs of this many millimetres, keeping their order
within each, so that neighbours stay together in memory."""
ONE_SIDED = ("skin", "eyes", "hair", "collar", "upper_teeth", "lower_teeth", "tongue")
"""Closed parts, whose far sides need no drawing."""
X_RAY_LAMPS = unit(np.array([[0.8, 0.45, 0.4], [0.7, -0.4, 0.3], [0, 1, 0]])).astype(np.float32)
X_RAY_EXPOSURE = 0.6
"""The least share of those lamps that reaches the inside of the mouth."""
EDGE_OPACITY = 0.8
"""Of see-through skin, where it is seen edge on."""
LANDMARKS = {"lips": ("2.2", "2.3"), "nostril": ("nostril", "9.15"), "larynx": ("larynx", "larynx")}
"""Each lies midway between two points."""


class Shot:
    """Draws the poses of a head. One shot may draw on several threads at once."""

    def __init__(self, head: Head, view: str, width: int, height: int) -> None:
        self.head, self.view, self.width, self.height = head, VIEWS[view], width, height
        face_height = chin_to_eyes(head)
        frame_width, frame_height = self.view.frame
        self.pixels_per_mm = min(width / frame_width, height / frame_height) / face_height
        self.facing = -float(np.sin(np.radians(self.view.yaw)))
        """Which way the face looks: 0 at the camera, and -1 to the picture's left."""

        self.centre = np.array([0, *self.view.centre], np.float32) * face_height
        self._axes = camera_axes(self.view.yaw, self.view.pitch)
        self._lamps = X_RAY_LAMPS if self.view.x_ray else lighting.DIRECTIONS
        self._mirror = axes_around(unit(self._lamps[0] + self._axes[2]))
        self._opening = lip_outline(head)
        self._layers = [self._select(layer) for layer in self.view.layers]

        look = head.look
        inside, exposure = look.inside, look.exposure
        if self.view.x_ray:
            opened = np.maximum(exposure[:, :1], X_RAY_EXPOSURE)
            exposure = np.where(inside[:, None] > 0, opened, exposure)
            inside = np.zeros_like(inside)
        self._joined = head.triangles if look.twins is None else look.twins[head.triangles]
        # Skin that has no wrinkles is given no area to lose.
        areas = self._normals(head.rest)[:, 3] if look.wrinkles.size else 0 * inside + 1e-20
        surface = np.column_stack([look.colours, inside, look.finish, exposure, areas])
        self._surface = surface.astype(np.float32)

        shrink = look.detail / self.pixels_per_mm
        files = (file for file in (look.texture, look.wrinkles) if file.size)
        self._texture = np.dstack([_decode(file, shrink) for file in files])
        size = np.array(self._texture.shape[1::-1])
        texels = np.clip(look.uv * size - 0.5, 0.01, size - 1.01)
        self._texels = np.column_stack([texels, look.patterned, 0 * inside]).astype("f4", "C")
        shades = np.linspace(BACKDROP[0], BACKDROP[1], height).round().astype(np.uint8)
        self._backdrop = np.repeat(shades[:, None], width, axis=1)

    def draw(self, pose: Pose) -> Pixels:
        """The (height, width, 3) sRGB picture of a pose."""
        vertices = self._place(pose)
        screen = self.project(vertices)
        normals = self._normals(vertices)
        opening = np.ascontiguousarray(vertices[self._opening].T)
        shaded = np.empty((len(vertices), raster.SHADED_COLUMNS), np.float32)
        lighting.light(
            vertices,
            normals,
            self._surface,
            opening,
            self._lamps,
            self._mirror,
            self._texels,
            shaded,
        )

        picture = self._backdrop.copy()
        step = SURFACE_STEP / self.pixels_per_mm
        for layer, sheet in zip(self.view.layers, self._layers, strict=True):
            raster.draw(
                screen, sheet, self._tint(shaded, normals, layer), self._texture, step, picture
            )
        if self.view.section:
            draw_sections(self.head.sections, screen, self.pixels_per_mm, picture)
        return picture

    def locate(self, pose: Pose) -> dict[str, tuple[float, float]]:
        """The pixels at which the lips, the nostril and the larynx are drawn."""
        pairs = np.array([[self.head.points[p] for p in pair] for pair in LANDMARKS.values()])
        pixels = self.project(self._place(pose, pairs).mean(axis=1)).tolist()
        return {name: (x, y) for name, (x, y, _) in zip(LANDMARKS, pixels, strict=True)}

    def project(self, vertices: Floats) -> Floats:
        """(n, 3) x and y in pixels, and a nearness in millimetres that is above 0."""
        screen = np.empty(vertices.shape, np.float32)
        taper = 0.0 if self.view.section else 1 / CAMERA_DISTANCE
        lens = np.array([self.width / 2, self.height / 2, self.pixels_per_mm, taper], np.float32)
        project(np.ascontiguousarray(vertices, np.float32), self.centre, self._axes, lens, screen)
        return screen

    def _normals(self, vertices: Floats) -> Floats:
        normals, twins = lighting.normals_and_areas(vertices, self._joined), self.head.look.twins
        return normals if twins is None else normals[twins]

    def _place(self, pose: Pose, subset: Integers | slice = WHOLE) -> Floats:
        return pose.vertices[subset] if self.view.steady else self.head.turned(pose, subset)

    def _select(self, layer: Layer) -> raster.Sheet:
        head = self.head
        chosen, two_sided = choose(head, layer)
        nearness = self.project(head.rest)[head.triangles[chosen], 2].max(axis=1)
        order = np.flatnonzero(chosen)[np.argsort(-(nearness // SLAB), kind="stable")]
        return raster.Sheet(
            head.triangles[order],
            head.triangle_parts[order],
            two_sided[order],
            holed=not head.look.wrinkles.size,
        )

    def _tint(self, shaded: Floats, normals: Floats, layer: Layer) -> Floats:
        """The vertices as a layer shows them. See-through skin keeps enough to remain a face."""
        if layer.opacity == 1 and layer.tint == CLEAR:
            return shaded
        tinted, solidity = shaded.copy(), self.head.look.solidity.astype(np.float32, copy=False)
        tint(normals, self._axes[2], solidity, layer.tint, layer.opacity, tinted)
        return tinted


def chin_to_eyes(head: Head) -> float:
    """Millimetres in the unit of a `View`."""
    return float(head.rest[head.points["3.5"], 1] - head.rest[head.points["2.1"], 1])


def choose(head: Head, layer: Layer) -> tuple[Mask, Mask]:
    """Which triangles are in a layer, and which show from behind."""
    chosen = head.part(*layer.parts)
    chosen &= head.rest[head.triangles, 0].mean(axis=1) * layer.half >= 0
    return chosen, ~head.part(*ONE_SIDED) | (not head.sections)  # a user's parts may be open


@kernel
def tint(
    normals: Floats,
    towards: Floats,
    solidity: Floats,
    colour: tuple[float, float, float],
    opacity: float,
    shaded: Floats,
) -> None:
    """Colour `shaded` vertices and make them see-through, less so where they are seen edge on."""
    for i in range(len(shaded)):
        facing = (
            normals[i, 0] * towards[0] + normals[i, 1] * towards[1] + normals[i, 2] * towards[2]
        )
        edge_on = (1 - abs(facing)) ** 2
        solid = opacity + (1 - opacity) * max(edge_on * EDGE_OPACITY, solidity[i])
        start = raster.SHADED_COLUMNS * i + raster.COLOUR
        store(
            shaded, start, load(shaded, start) * lanes(colour[0], colour[1], colour[2], 1) * solid
        )


@kernel
def project(vertices: Floats, centre: Floats, axes: Floats, lens: Floats, screen: Floats) -> None:
    """`lens` is the picture's middle, pixels to a millimetre, and 1 over the camera's distance."""
    along_x, along_y, along_z = _column(axes, 0), _column(axes, 1), _column(axes, 2)
    origin = along_x * centre[0] + along_y * centre[1] + along_z * centre[2]
    for i in range(len(vertices)):
        seen = along_x * vertices[i, 0] + along_y * vertices[i, 1] + along_z * vertices[i, 2]
        seen -= origin
        zoom = lens[2] / (f32(1) - seen[2] * lens[3])
        screen[i, 0], screen[i, 1] = lens[0] + seen[0] * zoom, lens[1] - seen[1] * zoom
        screen[i, 2] = seen[2] + f32(CAMERA_DISTANCE)


@kernel
def _column(axes: Floats, index: int) -> Lanes:
    return lanes(axes[0, index], axes[1, index], axes[2, index], 0)


def camera_axes(yaw: float, pitch: float) -> Floats:
    yaw, pitch = np.radians([yaw, pitch])
    level = np.cos(pitch)
    return axes_around(np.array([np.sin(yaw) * level, np.sin(pitch), np.cos(yaw) * level]))


def axes_around(towards: Floats) -> Floats:
    """The rows right, up and `towards`."""
    right = unit(np.cross([0, 1, 0], towards))
    return np.array([right, np.cross(towards, right), towards], np.float32)


def lip_outline(head: Head) -> Integers:
    """Twelve vertices round the opening of the lips, and the first again."""
    x = head.rest[head.upper_slit, 0]
    columns = np.abs(x - np.linspace(x[0], x[-1], 7)[:, None]).argmin(axis=1)
    return np.concatenate([head.upper_slit[columns[::-1]], head.lower_slit[columns[1:]]])


def _decode(file: Pixels, shrink: float) -> Pixels:
    """A texture, shrunk to suit the picture so that fine hair does not shimmer."""
    image = Image.open(io.BytesIO(file.tobytes())).reduce(int(np.clip(shrink, 1, 8)))
    return np.array(image)
