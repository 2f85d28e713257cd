// A world's open links: a line each, with a dot at each end that a walker may come out at.
import { LINK, WHITE } from "./palette.js";
import { Strokes } from "./strokes.js";

/** @import {Stage} from "./stage.js" */
/** @import {Point} from "./types.js" */

const FLOATS_EACH = 7;

export class LinksView {
  count = 0;

  #strokes;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#strokes = new Strokes(stage, 4);
  }

  /** @param {Float32Array} links As a snapshot has them. */
  show(links) {
    this.count = links.length / FLOATS_EACH;
    this.#strokes.clear();
    for (let i = 0; i < links.length; i += FLOATS_EACH) {
      /** @type {Point} */ const start = [links[i], links[i + 1], links[i + 2]];
      /** @type {Point} */ const end = [links[i + 3], links[i + 4], links[i + 5]];
      this.#strokes.line(start, end, LINK, 2.5);
      for (const exit of links[i + 6] ? [end] : [start, end]) {
        this.#strokes.dot(exit, WHITE, 10);
        this.#strokes.dot(exit, LINK, 7);
      }
    }
  }
}
