// Light at the vertices, as in render/lighting.py. Names in capitals come from the pack.

uniform mat4 clip;
uniform mat4 turn;
uniform mat4 mirror; // a surface that faces along its third column mirrors the key light
uniform vec3 towards;
uniform vec3 lamps[3];
uniform vec3 opening[CORNERS];
uniform bool xRay;
uniform bool depthOnly;
uniform vec3 tint;
uniform float opacity;

in vec3 position;
in vec3 normal; // before the head's turn, and as long as the area round the vertex
in float turning;
in float restArea;
in vec3 colour;
in vec3 finish;
in vec3 exposure;
in float inside;
in float solidity;
in float patterned;
in vec2 uv;

centroid out vec4 shade;
centroid out vec3 glint;
centroid out vec4 place;

const float TAU = 6.2831853;

vec3 soften(float share, vec3 bleed) {
  return share + bleed * share * (1.0 - share);
}

vec3 towardsCorner(int corner) {
  vec3 arm = opening[corner] - position;
  return arm * inversesqrt(dot(arm, arm) + 1e-4);
}

// Lambert's sum for a glowing polygon.
float throughLips(vec3 n) {
  vec3 sum = vec3(0);
  vec3 a = towardsCorner(0);
  for (int corner = 1; corner < CORNERS; corner++) {
    vec3 b = towardsCorner(corner);
    // Close to the edge's angle over its sine, without an arc cosine.
    sum += cross(a, b) * (0.25 + 0.75 * sqrt(2.0 / (1.001 + dot(a, b))));
    a = b;
  }
  float size = length(sum) + 1e-9;
  float sky = size / TAU;
  return MOUTH_LIGHT * sky / (sky + HALF_LIT) * mix(BOUNCED, 1.0, max(dot(sum, n) / size, 0.0));
}

void main() {
  gl_Position = clip * vec4(position, 1);
  shade = place = vec4(0);
  glint = vec3(0);
  if (depthOnly) return;

  float area = sqrt(dot(normal, normal) + 1e-20);
  vec3 n = mix(normal, mat3(turn) * normal, turning) / area;
  vec3 shares = xRay && inside > 0.0 ? vec3(max(exposure.x, X_RAY_EXPOSURE)) : exposure;
  float ambient = shares.x, key = shares.y, fill = shares.z;
  float gloss = finish.x, sharpness = finish.y, softness = finish.z;

  vec3 soak = SOAK * softness, bleed = BLEED * softness;
  vec3 direct = max(dot(n, lamps[0]) + soak, 0.0) * soften(key, bleed) * KEY;
  direct += max(dot(n, lamps[1]) + soak, 0.0) * soften(fill, bleed) * FILL;
  vec3 lit = soften(ambient, bleed) * AMBIENT * mix(1.0, n.y, FROM_ABOVE);
  lit += direct / (1.0 + soak) + max(dot(n, lamps[2]), 0.0) * ambient * RIM;

  float outside = xRay ? 1.0 : 1.0 - inside;
  float through = 0.0;
  if (outside < 1.0) through = inside * ambient * throughLips(n);
  // Colours are sRGB, which is near enough the square root of light.
  vec3 seen = min(colour * sqrt(lit * outside + through), 1.0);
  float edgeOn = 1.0 - abs(dot(n, towards));
  shade = vec4(seen * tint, 1) * mix(opacity, 1.0, max(edgeOn * edgeOn * EDGE_OPACITY, solidity));

  vec3 off = n * mat3(mirror);
  glint = vec3(sharpness * off.xy, gloss * max(off.z, 0.0) * (key * outside + through));
  place = vec4(uv, patterned, clamp((1.0 - area / restArea - SQUEEZE.x) / SQUEEZE.y, 0.0, 1.0));
}
