"""One view of one head, at one size."""

import io
import threading

import numpy as np
from PIL import Image

from mimika.arrays import Floats, Integers, Mask, Pixels, unit
from mimika.face.head import Head, Pose
from mimika.render import lighting, raster
from mimika.render.section import draw_sections
from mimika.render.views import VIEWS, Layer

BACKDROP = np.array([[92, 126, 152], [62, 88, 114]])
"""From the top down: a plain, cool ground that every skin tone stands out from."""

CAMERA_DISTANCE = 1100.0
"""Millimetres. A section is seen from infinitely far, so that its depths line up."""
DEPTH_RANGE = 800.0
TEXTURE_DETAIL = 6.0
"""Texels to a millimetre of the face."""
SURFACE_STEP = 2.5
"""Samples further apart in depth than this many pixels lie on different surfaces."""
ONE_SIDED = ("skin", "eyes", "hair", "collar", "upper_teeth", "lower_teeth", "tongue")
"""Closed parts, whose far sides need no drawing."""
X_RAY_LAMPS = unit(np.array([[0.8, 0.45, 0.4], [0.7, -0.4, 0.3], [0, 1, 0]])).astype(np.float32)
LANDMARKS = {"lips": ("2.2", "2.3"), "nostril": ("nostril",), "larynx": ("larynx",)}


class Shot:
    """Draws the poses of a head. One shot may draw on several threads at once."""

    def __init__(self, head: Head, view: str, width: int, height: int) -> None:
        self.head, self.view, self.width, self.height = head, VIEWS[view], width, height
        face_height = float(head.rest[head.points["3.5"], 1] - head.rest[head.points["2.1"], 1])
        frame_width, frame_height = self.view.frame
        self.pixels_per_mm = min(width / frame_width, height / frame_height) / face_height
        self.facing = -float(np.sin(np.radians(self.view.yaw)))
        """Which way the face looks: 0 at the camera, and -1 to the picture's left."""

        self._centre = np.array([0, *self.view.centre], np.float32) * face_height
        self._axes = _camera_axes(self.view.yaw, self.view.pitch)
        self._lamps = X_RAY_LAMPS if self.view.x_ray else lighting.DIRECTIONS
        self._mirror = _axes_around(unit(self._lamps[0] + self._axes[2]))
        self._opening = np.concatenate([head.lower_slit[:-1:2], head.upper_slit[:0:-2]])
        self._layers = [self._select(layer) for layer in self.view.layers]

        look = head.look
        self._colours, self._finish, self._exposure, self._inside = (
            np.array(values, np.float32)
            for values in (look.colours, look.finish, look.exposure, look.inside)
        )
        if self.view.x_ray:
            within = self._inside > 0
            self._exposure[within] = np.maximum(self._exposure[within, :1], 0.6)
            self._exposure[~within] = np.maximum(self._exposure[~within, :1], 0.3)
            self._inside[:] = 0

        self._texture = _decode(look.texture, shrink=TEXTURE_DETAIL / self.pixels_per_mm)
        self._unlit = np.ones((len(head.rest), raster.SHADED_COLUMNS), np.float32)
        size = np.array(self._texture.shape[::-1])
        self._unlit[:, [raster.U, raster.V]] = np.clip(look.uv * size - 0.5, 0, size - 1.01)
        shades = np.linspace(*BACKDROP, height).round().astype(np.uint8)
        self._backdrop = np.repeat(shades[:, None], width, axis=1)
        self._scratch = threading.local()

    def draw(self, pose: Pose) -> Pixels:
        """The (height, width, 3) sRGB picture of a pose."""
        vertices = self._place(pose)
        screen = self._project(vertices)
        normals = lighting.vertex_normals(vertices, self.head.triangles)
        shaded = self._unlit.copy()
        surface = self._colours, self._finish, self._exposure, self._inside
        opening = vertices[self._opening]
        lighting.light(vertices, normals, *surface, opening, self._lamps, self._mirror, shaded)

        if not hasattr(self._scratch, "samples"):
            self._scratch.samples = np.zeros((2 * self.height, 2 * self.width), np.uint32)
        samples = self._scratch.samples
        step = int(SURFACE_STEP / self.pixels_per_mm * raster.NEAREST / DEPTH_RANGE) + 1
        picture = self._backdrop.copy()
        for layer, (triangles, parts, two_sided) in zip(
            self.view.layers, self._layers, strict=True
        ):
            if layer.opacity < 1:
                shaded[:, raster.OPACITY] = self._glassiness(normals, layer.opacity)
            extents = np.tile([2 * self.width, 0], (2 * self.height, 1))
            raster.cover(screen, triangles, two_sided, samples, extents)
            raster.paint(
                screen, triangles, parts, shaded, self._texture, step, samples, extents, picture
            )
        if self.view.section:
            draw_sections(self.head.sections, screen, 2 * self.pixels_per_mm, picture)
        return picture

    def locate(self, pose: Pose) -> dict[str, tuple[float, float]]:
        """The pixels at which the lips, the nostril and the larynx are drawn."""
        vertices = self._place(pose)
        places = [
            vertices[[self.head.points[point] for point in points]].mean(axis=0)
            for points in LANDMARKS.values()
        ]
        pixels = (self._project(np.array(places)) / 2).tolist()
        return {name: (x, y) for name, (x, y, _) in zip(LANDMARKS, pixels, strict=True)}

    def _place(self, pose: Pose) -> Floats:
        return pose.vertices if self.view.steady else self.head.turned(pose)

    def _project(self, vertices: Floats) -> Floats:
        """(n, 3) x and y in samples, and nearness."""
        right, up, near = self._axes @ (vertices - self._centre).T
        zoom = 2 * self.pixels_per_mm
        if not self.view.section:
            zoom = zoom * CAMERA_DISTANCE / (CAMERA_DISTANCE - near)
        nearness = (near / DEPTH_RANGE + 0.5) * raster.NEAREST
        return np.column_stack([self.width + right * zoom, self.height - up * zoom, nearness])

    def _select(self, layer: Layer) -> tuple[Integers, Integers, Mask]:
        """A layer's triangles, their parts, and which of them show from behind."""
        head = self.head
        chosen = head.part(*layer.parts)
        chosen &= head.rest[head.triangles, 0].mean(axis=1) * layer.half >= 0
        return head.triangles[chosen], head.triangle_parts[chosen], ~head.part(*ONE_SIDED)[chosen]

    def _glassiness(self, normals: Floats, opacity: float) -> Floats:
        """Each vertex's opacity. Lips, eyes and hair stay fairly solid, to keep the face a face."""
        edge_on = (1 - np.abs(normals @ self._axes[2])) ** 2
        solid: Floats = opacity + (1 - opacity) * np.maximum(edge_on * 0.8, self.head.look.solidity)
        return solid


def _camera_axes(yaw: float, pitch: float) -> Floats:
    yaw, pitch = np.radians([yaw, pitch])
    level = np.cos(pitch)
    return _axes_around(np.array([np.sin(yaw) * level, np.sin(pitch), np.cos(yaw) * level]))


def _axes_around(towards: Floats) -> Floats:
    """The rows right, up and `towards`."""
    right = unit(np.cross([0, 1, 0], towards))
    return np.array([right, np.cross(towards, right), towards], np.float32)


def _decode(file: Pixels, shrink: float) -> Integers:
    """A texture as packed RGBX, shrunk to suit the picture so that fine hair does not shimmer."""
    image = Image.open(io.BytesIO(file.tobytes())).reduce(max(int(shrink), 1))
    return np.array(image.convert("RGBX")).view("<u4")[..., 0].copy()
