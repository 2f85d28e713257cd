// Lines and dots of a width in pixels, drawn over everything in the order given.
import { Instances, quad } from "./instances.js";
import { pack } from "./palette.js";
import { DoubleSide, ShaderMaterial } from "./three.js";

/** @import {Stage} from "./stage.js" */
/** @import {Point} from "./types.js" */

/** For a vertex shader: spreads a quad over a capsule on the screen. */
export const CAPSULE_VERTEX = `
  uniform vec2 screen;
  varying vec4 capsule; // Pixels along it and across it, its length and its radius.
  varying vec2 along;

  vec4 capsuleCorner(vec4 start, vec4 end, float radius) {
    vec2 span = (end.xy / end.w - start.xy / start.w) * screen / 2.0;
    float size = length(span);
    along = size > 0.001 ? span / size : vec2(0.0, 1.0);
    vec2 outward = position.xy * (radius + 1.0);
    capsule = vec4(outward.x + (position.x > 0.0 ? size : 0.0), outward.y, size, radius);
    vec4 tip = position.x > 0.0 ? end : start;
    vec2 shift = (along * outward.x + vec2(-along.y, along.x) * outward.y) * 2.0 / screen;
    return vec4(tip.xy / tip.w + shift, tip.z / tip.w, 1.0);
  }`;

/** For its fragment shader: the pixels from the capsule's axis to here. */
export const CAPSULE_FRAGMENT = `
  varying vec4 capsule;
  varying vec2 along;

  vec2 fromAxis() {
    float beyond = capsule.x - clamp(capsule.x, 0.0, capsule.z);
    return along * beyond + vec2(-along.y, along.x) * capsule.y;
  }`;

const VERTEX = `${CAPSULE_VERTEX}
  attribute vec3 start, end;
  attribute float width;
  attribute vec4 tint;
  varying vec4 color;

  const float NEAREST = 0.05;
  vec4 inFront(vec4 point, vec4 other) {
    return point.w > NEAREST ? point : mix(point, other, (NEAREST - point.w) / (other.w - point.w));
  }

  void main() {
    vec4 a = projectionMatrix * viewMatrix * vec4(start, 1.0);
    vec4 b = projectionMatrix * viewMatrix * vec4(end, 1.0);
    color = tint;
    gl_Position = capsuleCorner(inFront(a, b), inFront(b, a), width / 2.0);
    gl_Position.z = max(a.w, b.w) > NEAREST ? 0.0 : 2.0;
  }`;

const FRAGMENT = `${CAPSULE_FRAGMENT}
  varying vec4 color;

  void main() {
    gl_FragColor = vec4(color.rgb, color.a * clamp(capsule.w + 0.5 - length(fromAxis()), 0.0, 1.0));
  }`;

export class Strokes {
  #instances;

  /** @param {Stage} stage @param {number} renderOrder */
  constructor(stage, renderOrder) {
    const material = new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      uniforms: { screen: stage.screen },
      side: DoubleSide,
      transparent: true,
      depthTest: false,
    });
    const layout = { start: 3, end: 3, width: 1 };
    this.#instances = new Instances(quad(), layout, { tint: 4 }, [material], renderOrder);
    stage.scene.add(this.#instances.root);
  }

  clear() {
    this.#instances.resize(0);
  }

  /** @param {Point} start @param {Point} end @param {string} color @param {number} width */
  line(start, end, color, width, opacity = 1) {
    const row = this.#instances.count;
    this.#instances.resize(row + 1);
    const { floats, colors } = this.#instances;
    floats.set(start, 7 * row);
    floats.set(end, 7 * row + 3);
    floats[7 * row + 6] = width;
    colors[row] = pack(color, opacity);
  }

  /** @param {Point[]} points @param {string} color @param {number} width */
  path(points, color, width, opacity = 1) {
    for (let i = 1; i < points.length; i++)
      this.line(points[i - 1], points[i], color, width, opacity);
  }

  /** @param {Point} point @param {string} color @param {number} width */
  dot(point, color, width, opacity = 1) {
    this.line(point, point, color, width, opacity);
  }

  /** A level circle. @param {Point} centre @param {number} radius @param {string} color @param {number} width */
  ring([x, y, z], radius, color, width, opacity = 1) {
    const sides = radius > 2 ? 64 : 28;
    const points = Array.from({ length: sides + 1 }, (_, i) => {
      const angle = (2 * Math.PI * i) / sides;
      return /** @type {Point} */ ([x + radius * Math.cos(angle), y, z + radius * Math.sin(angle)]);
    });
    this.path(points, color, width, opacity);
  }
}
