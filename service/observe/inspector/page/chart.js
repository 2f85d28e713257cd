// The last ticks' times, stacked by phase.
import { element, fill, find, keyed, write } from "./dom.js";
import { PHASES } from "./palette.js";
import { whole } from "./units.js";

const ROW = 2 + PHASES.length;
const KEPT = 240;
const GUTTER = 52; // Pixels, for the scale.

/** @typedef {{number: number, traces: number, phases: number[], total: number}} Tick Milliseconds. */

export class Chart {
  #canvas = find("chart", HTMLCanvasElement);
  /** @type {Tick[]} */ #ticks = [];

  constructor() {
    new ResizeObserver(() => this.draw()).observe(this.#canvas);
  }

  clear() {
    this.#ticks = [];
  }

  /** @param {Float64Array} rows As in a snapshot. Those that it has are passed over. */
  add(rows) {
    for (let i = 0; i < rows.length; i += ROW) {
      if (rows[i] <= (this.#ticks.at(-1)?.number ?? 0)) continue;
      const phases = Array.from(rows.subarray(i + 2, i + ROW), (seconds) => 1000 * seconds);
      this.#ticks.push({ number: rows[i], traces: rows[i + 1], phases, total: sum(phases) });
    }
    this.#ticks.splice(0, this.#ticks.length - KEPT);
  }

  draw() {
    const ticks = this.#ticks;
    const totals = ticks.map(({ total }) => total).sort((a, b) => a - b);
    const percentile = (/** @type {number} */ share) =>
      totals[Math.ceil(share * totals.length) - 1];
    const mean = (/** @type {(tick: Tick) => number} */ of) =>
      sum(ticks.map(of)) / (ticks.length || 1);
    const any = ticks.length > 0;
    write(find("tick-median", HTMLElement), any ? `${percentile(0.5).toFixed(2)} ms` : "–");
    write(
      find("tick-detail", HTMLElement),
      any
        ? `worst ${percentile(1).toFixed(2)} ms\n${whole(mean((tick) => tick.traces))} traces`
        : "no ticks seen",
    );
    const keys = PHASES.map(({ name, color }, i) =>
      keyed("li", color, name, element("b", mean((tick) => tick.phases[i]).toFixed(2))),
    );
    fill(find("phases", HTMLElement), ...keys);
    // One hitch runs off the top, and does not flatten the rest.
    this.#plot(roundedUp(any ? 1.1 * percentile(0.95) : 1));
  }

  /** @param {number} most Milliseconds at the top. */
  #plot(most) {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    const yOf = (/** @type {number} */ ms) => height - 6 - (ms / most) * (height - 12);
    pen.font = "10.5px system-ui, sans-serif";
    pen.textAlign = "right";
    pen.textBaseline = "middle";
    for (const ms of [0, most / 2, most]) {
      pen.fillStyle = "#323b4a";
      pen.fillRect(GUTTER, Math.round(yOf(ms)), width, 1);
      pen.fillStyle = "#97a3b6";
      pen.fillText(`${Number(ms.toPrecision(3))} ms`, GUTTER - 6, yOf(ms));
    }

    // From the whole down to the first phase, each over the last.
    const step = (width - GUTTER) / KEPT;
    const left = width - step * this.#ticks.length;
    const tops = this.#ticks.map(({ total }) => total);
    for (let phase = PHASES.length - 1; phase >= 0; phase--) {
      pen.beginPath();
      pen.moveTo(left, yOf(0));
      this.#ticks.forEach(({ phases }, i) => {
        pen.lineTo(left + step * i, yOf(tops[i]));
        pen.lineTo(left + step * (i + 1), yOf(tops[i]));
        tops[i] -= phases[phase];
      });
      pen.lineTo(width, yOf(0));
      pen.fillStyle = PHASES[phase].color;
      pen.fill();
    }
  }
}

/** @param {number[]} numbers */
function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

/** To 1, 2 or 5 times a power of ten. @param {number} value */
function roundedUp(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 0.01)));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}
