// An entity is two quads: a body shaded as a capsule, and on the ground a disc that points its way.
import { CAPSULE_FRAGMENT, CAPSULE_VERTEX } from "./strokes.js";
import { DoubleSide, GreaterDepth, ShaderMaterial } from "./three.js";

/** @import {IUniform} from "./three.js" */

/** Of its true radius, so that the disc shows around it. */
export const BODY_SHARE = 0.72;
/** Pixels: however far off, nobody vanishes. */
export const LEAST_RADIUS = 2.2;

const ROW = `
  attribute vec3 feet;
  attribute vec2 facing;
  attribute float radius, height;
  attribute vec4 bodyColor, discColor;
  uniform float highest; // Those above it are on floors that are not on show.
  varying vec4 color;

  float pixelsAMetre(float depth) { return projectionMatrix[1][1] * screen.y / 2.0 / depth; }`;

const BODY_VERTEX = `${CAPSULE_VERTEX}${ROW}
  // Brought forward by its radius, as the front of a real capsule would be.
  vec4 project(float up, float forward) {
    vec4 seen = viewMatrix * vec4(feet + vec3(0.0, up, 0.0), 1.0);
    return projectionMatrix * vec4(seen.xyz - normalize(seen.xyz) * forward, 1.0);
  }

  void main() {
    float thickness = min(radius * ${BODY_SHARE}, height / 2.0);
    float depth = project(height / 2.0, 0.0).w;
    float pixels = max(thickness * pixelsAMetre(depth), ${LEAST_RADIUS});
    float forward = 1.5 * (pixels + 1.0) / pixelsAMetre(depth);
    color = vec4(bodyColor.rgb, feet.y > highest ? 0.2 : 1.0);
    gl_Position = capsuleCorner(project(thickness, forward), project(height - thickness, forward), pixels);
    if (depth < height + forward) gl_Position.z = 2.0;
  }`;

const BODY_FRAGMENT = `${CAPSULE_FRAGMENT}
  varying vec4 color;

  void main() {
    vec2 offset = fromAxis();
    float inside = capsule.w + 0.5 - length(offset);
    if (inside < 0.02) discard;
    vec2 across = offset / capsule.w;
    vec3 normal = vec3(across, sqrt(max(1.0 - dot(across, across), 0.0)));
    float light = max(dot(normal, vec3(-0.4, 0.5, 0.77)), 0.0);
    vec3 shaded = color.rgb * (0.66 + 0.42 * light) + 0.22 * pow(light, 14.0);
    float outline = clamp(2.2 - inside, 0.0, 1.0) * smoothstep(2.5, 5.0, capsule.w);
    gl_FragColor = vec4(mix(shaded, vec3(1.0), outline), OPACITY * color.a * min(inside, 1.0));
  }`;

const DISC_VERTEX = `uniform vec2 screen; ${ROW}
  varying vec2 spot; // In radii of the disc, with x ahead.

  void main() {
    float depth = -(viewMatrix * vec4(feet, 1.0)).z;
    float size = max(1.25 * radius, 1.6 * ${LEAST_RADIUS} / pixelsAMetre(depth));
    vec2 ahead = normalize(facing + vec2(1e-6, 0.0));
    spot = position.xy * vec2(1.4, 1.1) + vec2(0.3, 0.0);
    vec2 offset = size * (ahead * spot.x + vec2(-ahead.y, ahead.x) * spot.y);
    vec4 seen = viewMatrix * vec4(feet + vec3(offset.x, 0.0, offset.y), 1.0);
    color = vec4(discColor.rgb, feet.y > highest ? 0.0 : 1.0);
    // Forward, to clear the stair or slope that it stands on.
    gl_Position = projectionMatrix * vec4(seen.xyz - normalize(seen.xyz) * 0.6 * size, 1.0);
  }`;

const DISC_FRAGMENT = `
  varying vec4 color;
  varying vec2 spot;

  void main() {
    float outside = length(spot) - 1.0;
    float pointer = max(dot(vec2(spot.x, abs(spot.y)), vec2(0.62, 0.785)) - 1.0, 0.62 - spot.x);
    float pixel = length(fwidth(spot)) * 0.7;
    float cover = clamp(0.5 - min(outside, pointer) / pixel, 0.0, 1.0);
    gl_FragColor = vec4(color.rgb * (0.6 + 0.4 * smoothstep(-0.6, -0.2, outside)), color.a * cover * 0.92);
  }`;

/** The discs, the faint bodies that the level hides, and the rest. @param {Record<string, IUniform>} uniforms */
export function crowdMaterials(uniforms) {
  const shared = { uniforms, side: DoubleSide, transparent: true };
  const body = { ...shared, vertexShader: BODY_VERTEX, fragmentShader: BODY_FRAGMENT };
  const disc = new ShaderMaterial({
    ...shared,
    vertexShader: DISC_VERTEX,
    fragmentShader: DISC_FRAGMENT,
    depthWrite: false,
  });
  disc.extensions.derivatives = true;
  return [
    disc,
    new ShaderMaterial({
      ...body,
      defines: { OPACITY: "0.35" },
      depthFunc: GreaterDepth,
      depthWrite: false,
    }),
    new ShaderMaterial({ ...body, defines: { OPACITY: "1.0" } }),
  ];
}
