"""Frames drawn in a CPU second, by Mimika and by OpenGL in software (moderngl on llvmpipe).

    python benchmarks/drawing.py [--views front,mouth] [--size WxH] [--frames N] [--save FOLDER]

Both start from the same poses and end with the same picture in an array: the same triangles,
light and texture, with four samples a pixel. Time is counted on all threads. Exits with 1 if the
target is missed. It needs the extra `benchmarks`, and Mesa with EGL (Debian's libegl-mesa0 and
libgl1-mesa-dri).
"""

import argparse
import io
import os
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path

import moderngl
import numpy as np
from PIL import Image

import mimika
from mimika.arrays import unit
from mimika.face.head import load_head
from mimika.render import lighting, raster
from mimika.render import shot as shots

TEXT = "Would you buy five blue balloons at the market on Thursday?"
TARGET = 8
ROUNDS = 3
SAME_PICTURE = 2.0
"""The most by which the two pictures may differ on average, in levels out of 255."""
DEPTH = 400.0
"""Millimetres before and behind the camera's centre that the depth buffer covers."""

CONSTANTS = f"""#version 330
const vec3 KEY = vec3{lighting.KEY}, FILL = vec3{lighting.FILL}, RIM = vec3{lighting.RIM};
const vec3 AMBIENT = vec3{lighting.AMBIENT}, WRINKLE = vec3{raster.WRINKLE};
const vec3 SOAK = vec3{lighting.SOAK}, BLEED = vec3{lighting.BLEED};
const vec2 SQUEEZE = vec2{lighting.SQUEEZE};
const float HALF_LIT = {lighting.HALF_LIT}, MOUTH_LIGHT = {lighting.MOUTH_LIGHT};
const float FROM_ABOVE = {lighting.FROM_ABOVE}, BOUNCED = {lighting.BOUNCED};
"""

VERTEX = """
uniform mat4 camera;
uniform mat3 lamps, mirror;
uniform vec3 opening[13];
in vec3 place, tint, finish, exposure;
in vec4 normal;
in float inside, area;
in vec2 uv;
out vec3 colour, glint, texel;

vec3 towards(int corner) {
    vec3 way = opening[corner] - place;
    return way * inversesqrt(dot(way, way) + 1e-4);
}

float through_lips() {
    vec3 sum = vec3(0), a = towards(0);
    for (int i = 1; i < 13; i++) {
        vec3 b = towards(i);
        sum += cross(a, b) * (0.25 + 0.75 * sqrt(2 / (1.001 + dot(a, b))));
        a = b;
    }
    float size = length(sum) + 1e-9, sky = size / 6.2832;
    float facing = max(dot(sum, normal.xyz) / size, 0);
    return MOUTH_LIGHT * sky / (sky + HALF_LIT) * mix(facing, 1, BOUNCED);
}

vec3 soften(float share) { return share + BLEED * finish.z * share * (1 - share); }

void main() {
    vec3 to = normal.xyz * lamps, off = normal.xyz * mirror, soak = SOAK * finish.z;
    vec3 direct = max(to.x + soak, 0) * soften(exposure.y) * KEY
        + max(to.y + soak, 0) * soften(exposure.z) * FILL;
    vec3 lit = soften(exposure.x) * AMBIENT * mix(1, normal.y, FROM_ABOVE)
        + direct / (1 + soak) + max(to.z, 0) * exposure.x * RIM;
    float through = 0;
    if (inside > 0) through = inside * exposure.x * through_lips();
    colour = min(tint * sqrt(lit * (1 - inside) + through), 1);
    float strength = finish.x * max(off.z, 0) * (exposure.y * (1 - inside) + through);
    glint = vec3(finish.y * off.xy, strength);
    texel = vec3(uv, clamp((1 - normal.w / area - SQUEEZE.x) / SQUEEZE.y, 0, 1));
    gl_Position = camera * vec4(place, 1);
}
"""

FRAGMENT = """
uniform sampler2D picture;
in vec3 colour, glint, texel;
out vec4 pixel;

void main() {
    vec4 read = texture(picture, texel.xy);
    vec3 lit = colour * read.rgb * (1 - WRINKLE * texel.z * (1 - read.a));
    float spread = 1 + dot(glint.xy, glint.xy);
    pixel = vec4(mix(lit, vec3(1), min(glint.z / (spread * spread), 1)), 1);
}
"""


class Peer:
    """Draws a shot as a user of OpenGL would, with light in the vertex shader.

    Mimika's compiled code finds the normals for it, and its backdrop is one plain colour.
    """

    def __init__(self, gl, shot):
        self.gl, self.shot, head, look = gl, shot, shot.head, shot.head.look
        self.size = shot.width, shot.height
        self.program = gl.program(CONSTANTS + VERTEX, CONSTANTS + FRAGMENT)
        axes = shots.camera_axes(shot.view.yaw, shot.view.pitch)
        self.program["camera"].write(self.camera(axes).T.astype("f4", order="C"))
        self.program["lamps"].write(lighting.DIRECTIONS)
        self.program["mirror"].write(shots.axes_around(unit(lighting.DIRECTIONS[0] + axes[2])))
        self.opening = shots.lip_outline(head)

        files = (Image.open(io.BytesIO(file)) for file in (look.texture, look.wrinkles))
        shrink = int(np.clip(look.detail / shot.pixels_per_mm, 1, 8))
        texels = np.dstack([file.reduce(shrink) for file in files])
        self.texture = gl.texture(texels.shape[1::-1], 4, texels)
        self.texture.repeat_x = self.texture.repeat_y = False

        normals = lighting.normals_and_areas(head.rest, head.triangles)
        fixed = look.colours, look.finish, look.exposure, look.inside, normals[:, 3], look.uv
        self.places, self.normals = (gl.buffer(a, dynamic=True) for a in (head.rest, normals))
        content = [
            (self.places, "3f", "place"),
            (self.normals, "4f", "normal"),
            (
                gl.buffer(np.column_stack(fixed).astype("f4", order="C")),
                "3f 3f 3f 1f 1f 2f",
                *("tint", "finish", "exposure", "inside", "area", "uv"),
            ),
        ]
        shown, two_sided = shots.choose(head, shot.view.layers[0])
        self.closed, self.open = (
            gl.vertex_array(self.program, content, gl.buffer(head.triangles[shown & which]))
            for which in (~two_sided, two_sided)
        )
        self.sampled = gl.framebuffer(
            gl.renderbuffer(self.size, samples=4), gl.depth_renderbuffer(self.size, samples=4)
        )
        self.resolved = gl.framebuffer(gl.renderbuffer(self.size))

    def camera(self, axes):
        """Upside down, so that the rows are read from the top."""
        right, up, near = np.column_stack([axes, -axes @ self.shot.centre])
        zoom = 2 * self.shot.pixels_per_mm / np.array(self.size)
        away = np.array([0, 0, 0, 1]) - near / shots.CAMERA_DISTANCE
        return np.array([right * zoom[0], -up * zoom[1], -near / DEPTH, away])

    def draw(self, pose):
        head = self.shot.head
        vertices = pose.vertices if self.shot.view.steady else head.turned(pose)
        self.places.write(vertices)
        self.normals.write(lighting.normals_and_areas(vertices, head.triangles))
        self.program["opening"].write(vertices[self.opening])
        self.texture.use()
        self.sampled.use()
        self.sampled.clear(*shots.BACKDROP.mean(axis=0) / 255)
        self.gl.front_face = "cw"
        self.gl.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self.closed.render()
        self.gl.enable_only(moderngl.DEPTH_TEST)
        self.open.render()
        self.gl.copy_framebuffer(self.resolved, self.sampled)
        pixels = np.frombuffer(self.resolved.read(components=4), np.uint8)
        return pixels.reshape(*self.size[::-1], 4)[..., :3]


def rate(artist, head, motion):
    """Frames in a CPU second, posing included."""
    start = time.process_time()
    for pose in head.poses(motion):
        artist.draw(pose)
    return len(motion) / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--views", default="front,mouth", help="not the cutaway or the glass")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--frames", type=int, default=20, help=f"in each of {ROUNDS} rounds")
    parser.add_argument("--save", type=Path, help="a folder for a picture by each")
    args = parser.parse_args()

    os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
    gl = moderngl.create_context(standalone=True, backend="egl")
    print(f"{gl.info['GL_RENDERER']}, {gl.info['GL_VERSION']}, {args.size}\n")
    print("| view | Mimika | llvmpipe | times as many | target | pictures differ by |")
    print("| --- | --- | --- | --- | --- | --- |")
    head, motion = load_head("woman"), mimika.say(TEXT).motion
    chosen = np.linspace(0, len(motion) - 1, args.frames).astype(int)
    motion = replace(motion, values=motion.values[chosen])
    pose = list(head.poses(motion))[motion["jawOpen"].argmax()]
    missed = False
    for view in args.views.split(","):
        shot = shots.Shot(head, view, *map(int, args.size.split("x")))
        artists = {"mimika": shot, "llvmpipe": Peer(gl, shot)}
        pictures = [artist.draw(pose) for artist in artists.values()]
        for name, picture in zip(artists, pictures, strict=True) if args.save else ():
            Image.fromarray(picture).save(args.save / f"{view}-{name}.png")
        face = pictures[0][..., 0] > pictures[0][..., 2]
        apart = np.abs(np.subtract(*pictures, dtype=int))[face].mean()
        if apart > SAME_PICTURE:
            sys.exit(f"the two pictures of the view {view} differ by {apart:.1f} levels")
        rounds = [[rate(each, head, motion) for each in artists.values()] for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        met = ours >= TARGET * theirs
        missed |= not met
        target = f"at least {TARGET}" + ("" if met else ": **missed**")
        figures = f"{ours:.0f} | {theirs:.1f} | {ours / theirs:.1f} | {target} | {apart:.2f} levels"
        print(f"| {view} | {figures} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
