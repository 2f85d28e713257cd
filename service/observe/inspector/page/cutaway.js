// The level on show, and the controls that say how much of it is cut away.
import { find, write } from "./dom.js";
import { LevelView } from "./level_view.js";
import { FROM_ABOVE, OBLIQUE } from "./stage.js";
import { Units } from "./units.js";

/** @import {Crowd} from "./crowd.js" */
/** @import {Stage} from "./stage.js" */
/** @import {Vector3} from "./three.js" */
/** @import {Level} from "./types.js" */

const HEADROOM = 1.75; // Metres.

export class Cutaway {
  /** @type {LevelView | null} */ view = null;
  units = new Units({ zUp: false, leftHanded: false, unitsPerMeter: 1 });

  #stage;
  #crowd;
  #bounds = ""; // Of the last level. The same one again keeps the camera and the cut.
  #storey = find("storey", HTMLInputElement);
  #walls = find("walls", HTMLInputElement);
  #ceilings = find("ceilings", HTMLInputElement);

  /** @param {Stage} stage @param {Crowd} crowd */
  constructor(stage, crowd) {
    this.#stage = stage;
    this.#crowd = crowd;
    this.#storey.addEventListener("input", () => this.#cutStoreys());
    this.#walls.addEventListener("input", () => this.#cutWalls());
    this.#ceilings.addEventListener("input", () => this.#cutWalls());
    find("fit", HTMLElement).addEventListener("click", () => this.#fit(OBLIQUE));
    find("plan", HTMLElement).addEventListener("click", () => this.#fit(FROM_ABOVE));
  }

  /** @param {Level | null} level */
  show(level) {
    if (this.view) this.#stage.scene.remove(this.view.root);
    this.view?.dispose();
    this.view = level && new LevelView(level);
    find("controls", HTMLElement).hidden = !level;
    this.#stage.redraw();
    if (!level || !this.view) return;
    this.units = new Units(level.frame);
    this.#stage.scene.add(this.view.root);
    const bounds = String([level.min, level.max]);
    if (bounds !== this.#bounds) {
      this.#bounds = bounds;
      this.#storey.min = String(this.view.ground.min.y);
      this.#storey.max = String(this.view.ground.max.y);
      this.#storey.value = this.#storey.max;
      this.#fit(OBLIQUE);
    }
    this.#cutStoreys();
    this.#cutWalls();
  }

  /** Takes away, or puts back, the floors needed to see someone. @param {Vector3} feet */
  reveal(feet) {
    if (!this.view) return;
    const covered = this.view.ground.heightAt(feet.x, feet.z) > feet.y + HEADROOM;
    if (!covered && feet.y <= this.#crowd.highest.value) return;
    this.#storey.value = String(feet.y + HEADROOM / 2);
    this.#cutStoreys();
  }

  /** @param {Vector3} way */
  #fit(way) {
    if (!this.view) return;
    const { min, max } = this.view.ground;
    this.#stage.fit(min.clone().subScalar(0.5), max.clone().addScalar(0.5), way);
  }

  #cutStoreys() {
    const limit = this.#storey.valueAsNumber;
    const all = limit > Number(this.#storey.max) - 0.01;
    this.view?.ground.showUpTo(limit);
    this.#crowd.highest.value = all ? Number.MAX_SAFE_INTEGER : limit + HEADROOM;
    write(find("storey-value", HTMLElement), all ? "all" : this.units.length(limit));
    this.#stage.redraw();
  }

  #cutWalls() {
    this.view?.cut(this.#walls.valueAsNumber, this.#ceilings.checked);
    this.#stage.redraw();
  }
}
