// Many copies of one shape in one draw call, from rows of floats and rows of packed colours.
import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
} from "./three.js";

/** @import {Material} from "./three.js" */

/** @typedef {Record<string, number>} Layout Each attribute's name and size, in a row's order. */

/** Two triangles, from -1 to 1 in x and y. */
export function quad() {
  const geometry = new BufferGeometry();
  const corners = new Float32Array([-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
  geometry.setAttribute("position", new BufferAttribute(corners, 3));
  geometry.setIndex([0, 1, 2, 0, 2, 3]);
  return geometry;
}

export class Instances {
  root = new Group();
  count = 0;
  floats = new Float32Array();
  colors = new Uint32Array();

  #shape;
  #floatLayout;
  #colorLayout;
  #meshes;
  #capacity = 0;
  #geometry = new InstancedBufferGeometry();
  /** @type {InstancedInterleavedBuffer[]} */ #buffers = [];

  /**
   * @param {BufferGeometry} shape
   * @param {Layout} floatLayout
   * @param {Layout} colorLayout Every size is 4.
   * @param {Material[]} materials It is drawn once with each, in this order.
   */
  constructor(shape, floatLayout, colorLayout, materials, renderOrder = 0) {
    this.#shape = shape;
    this.#floatLayout = floatLayout;
    this.#colorLayout = colorLayout;
    this.#meshes = materials.map((material, pass) => {
      const mesh = new Mesh(this.#geometry, material);
      mesh.frustumCulled = false;
      mesh.renderOrder = renderOrder + pass;
      this.root.add(mesh);
      return mesh;
    });
    this.resize(0);
  }

  /** Keeps the rows that it has. What is written before the next draw is sent. @param {number} count */
  resize(count) {
    if (count > this.#capacity) this.#grow(Math.ceil(1.5 * count));
    this.count = count;
    this.#geometry.maxInstancedCount = count;
    this.root.visible = count > 0;
    for (const buffer of this.#buffers) buffer.needsUpdate = true;
  }

  /** Its materials stay. */
  dispose() {
    this.root.parent?.remove(this.root);
    this.#geometry.dispose();
  }

  /** @param {number} capacity */
  #grow(capacity) {
    const floats = new Float32Array(capacity * strideOf(this.#floatLayout));
    const colors = new Uint32Array((capacity * strideOf(this.#colorLayout)) / 4);
    floats.set(this.floats);
    colors.set(this.colors);
    Object.assign(this, { floats, colors });
    this.#capacity = capacity;

    this.#geometry.dispose();
    this.#geometry = new InstancedBufferGeometry();
    this.#geometry.setAttribute("position", this.#shape.attributes.position);
    this.#geometry.index = this.#shape.index;
    this.#buffers = [
      this.#attach(floats, this.#floatLayout),
      this.#attach(new Uint8Array(colors.buffer), this.#colorLayout),
    ];
    for (const mesh of this.#meshes) mesh.geometry = this.#geometry;
  }

  /** @param {Float32Array | Uint8Array} rows @param {Layout} layout */
  #attach(rows, layout) {
    const buffer = new InstancedInterleavedBuffer(rows, strideOf(layout));
    let offset = 0;
    for (const [name, size] of Object.entries(layout)) {
      const normalized = rows instanceof Uint8Array;
      this.#geometry.setAttribute(
        name,
        new InterleavedBufferAttribute(buffer, size, offset, normalized),
      );
      offset += size;
    }
    return buffer;
  }
}

/** @param {Layout} layout */
function strideOf(layout) {
  return Object.values(layout).reduce((sum, size) => sum + size, 0);
}
