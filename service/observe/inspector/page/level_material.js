// How the level is cut and shaded. Normals come from the screen, so they always face the viewer.
import { DoubleSide, ShaderMaterial } from "./three.js";

/** @import {IUniform, ShaderMaterialParameters} from "./three.js" */

const VERTEX = `
  #ifdef PART
    attribute vec3 axisX, axisY, axisZ, offset;
    attribute float door;
    varying float isDoor;
  #endif
  varying vec3 fromCamera; // Small near the camera, where derivatives need the digits.

  void main() {
    vec3 point = position;
    #ifdef PART
      point = mat3(axisX, axisY, axisZ) * point + offset;
      isDoor = door;
    #endif
    fromCamera = point - cameraPosition;
    gl_Position = projectionMatrix * viewMatrix * vec4(point, 1.0);
  }`;

const FRAGMENT = `
  uniform sampler2D ground;
  uniform vec3 grid; // The first cell's x and z, and the spacing.
  uniform vec2 cells, floorRange;
  uniform float wallHeight;
  uniform bool cutting;
  varying vec3 fromCamera;
  #ifdef PART
    varying float isDoor;
  #endif

  const float HEADROOM = 1.7; // The survey's floors have no ceiling lower than this.
  const vec3 SUN = vec3(-0.48, 0.72, 0.5);
  const vec3 SECTION = vec3(0.235, 0.275, 0.345);
  const vec3 DOOR = vec3(0.56, 0.36, 0.86); // As in palette.js.

  vec4 cell(vec2 at) { return texture2D(ground, (at + 0.5) / cells); }

  vec3 floorColor(vec3 point, float shade, vec2 pixel) {
    float height = clamp((point.y - floorRange.x) / floorRange.y, 0.0, 1.0);
    vec3 color = mix(vec3(0.72, 0.80, 0.87), vec3(0.89, 0.92, 0.87), min(2.0 * height, 1.0));
    color = mix(color, vec3(0.96, 0.85, 0.69), max(2.0 * height - 1.0, 0.0));
    // A line every two metres, which fades before it would shimmer.
    vec2 toLine = abs(fract(point.xz / 2.0 + 0.5) - 0.5) * 2.0 / pixel;
    float line = (1.0 - min(min(toLine.x, toLine.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, pixel.x));
    return color * mix(vec3(1.0), vec3(0.62, 0.66, 0.74), shade) * (1.0 - 0.06 * line);
  }

  void main() {
    vec3 point = fromCamera + cameraPosition;
    vec3 normal = normalize(cross(dFdx(fromCamera), dFdy(fromCamera)));
    vec3 pixel = fwidth(fromCamera) + 1e-6;

    vec2 at = (point.xz - grid.xy) / grid.z;
    vec2 corner = floor(at), share = at - corner;
    vec4 a = cell(corner), b = cell(corner + vec2(1, 0));
    vec4 c = cell(corner + vec2(0, 1)), d = cell(corner + vec2(1, 1));
    vec4 here = mix(mix(a, b, share.x), mix(c, d, share.x), share.y);
    vec4 floors = vec4(a.r, b.r, c.r, d.r);
    float lowest = min(min(a.r, b.r), min(c.r, d.r));

    bool level = abs(normal.y) > 0.6;
    bool onFloor = level && any(lessThan(abs(floors - point.y), vec4(0.05 + grid.z)));
    float top = here.g + wallHeight;
    #ifndef PART
      if (level) top = lowest + min(wallHeight, HEADROOM);
    #endif
    #ifdef TERRAIN
      // A mountain is no wall. It is cut only to show a floor that lies under it.
      top = here.a > 0.999 ? here.g + HEADROOM + grid.z : 1e7;
    #endif
    if (cutting && !onFloor && point.y > top) discard;

    float light = 0.5 + 0.5 * dot(normal, SUN);
    float rim = cutting && !level ? 1.0 - smoothstep(1.0, 2.0, (top - point.y) / pixel.y) : 0.0;
    #ifdef TINT
      vec3 tint = TINT.rgb;
      #ifdef PART
        tint = mix(tint, DOOR, isDoor);
      #endif
      gl_FragColor = mix(vec4(tint * (0.62 + 0.45 * light), TINT.a), vec4(0.6 * tint, 1.0), rim);
    #else
      vec3 color = mix(vec3(0.36, 0.42, 0.53), vec3(0.68, 0.74, 0.82), light);
      color *= 0.86 + 0.14 * smoothstep(0.0, 1.2, point.y - lowest);
      if (level) color = floorColor(point, onFloor ? here.b : 0.5, pixel.xz) * (0.44 + 0.65 * light);
      color = mix(color, 0.7 * SECTION, rim);
      #ifdef INSIDE
        if (!onFloor || here.a < 0.999) color = SECTION;
      #endif
      // Alpha becomes coverage, which smooths the edge of the cut.
      gl_FragColor = vec4(color, cutting && !level ? clamp((top - point.y) / pixel.y, 0.0, 1.0) : 1.0);
    #endif
  }`;

/**
 * @param {Record<string, IUniform>} uniforms Shared by all of a level's materials.
 * @param {ShaderMaterialParameters} options May define PART, TERRAIN, TINT as a vec4, or INSIDE.
 */
export function levelMaterial(uniforms, options) {
  const material = new ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    uniforms,
    side: DoubleSide,
    ...options,
  });
  material.extensions.derivatives = true;
  return material;
}
