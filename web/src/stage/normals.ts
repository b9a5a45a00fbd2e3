/** Normals that keep their length, unlike those of three.js: it tells how far skin is squeezed. */

/** Add each triangle's normal, twice its area long, to those of its corners. */
export function addNormals(
  normals: Float32Array,
  vertices: Float32Array,
  triangles: Uint32Array,
): void {
  for (let i = 0; i < triangles.length; i += 3) {
    const a = 3 * triangles[i];
    const b = 3 * triangles[i + 1];
    const c = 3 * triangles[i + 2];
    const bx = vertices[b] - vertices[a];
    const by = vertices[b + 1] - vertices[a + 1];
    const bz = vertices[b + 2] - vertices[a + 2];
    const cx = vertices[c] - vertices[a];
    const cy = vertices[c + 1] - vertices[a + 1];
    const cz = vertices[c + 2] - vertices[a + 2];
    const x = by * cz - bz * cy;
    const y = bz * cx - bx * cz;
    const z = bx * cy - by * cx;
    normals[a] += x;
    normals[a + 1] += y;
    normals[a + 2] += z;
    normals[b] += x;
    normals[b + 1] += y;
    normals[b + 2] += z;
    normals[c] += x;
    normals[c + 1] += y;
    normals[c + 2] += z;
  }
}

export function lengths(normals: Float32Array): Float32Array {
  return new Float32Array(normals.length / 3).map((_, i) =>
    Math.hypot(normals[3 * i], normals[3 * i + 1], normals[3 * i + 2], Number.EPSILON),
  );
}
