// The list of worlds, and what the page has to say about its connection.
import { element, fill, find, write } from "./dom.js";

/** @import {Status} from "./feed.js" */
/** @import {WorldInfo} from "./types.js" */

/** @param {WorldInfo[]} worlds @param {string | null} current Listed even while it is missing. */
export function showWorlds(worlds, current) {
  const names = worlds.map(({ name }) => name);
  if (current !== null && !names.includes(current)) names.push(current);
  const options = names.map((name) => {
    const option = element("option", name);
    option.setAttribute("value", name); // The text alone would lose its spaces.
    return option;
  });
  const select = find("worlds", HTMLSelectElement);
  fill(select, ...options);
  select.hidden = current === null;
  if (current !== null && select.value !== current) select.value = current;
}

/** @param {Status} status */
export function showStatus(status, notice = "") {
  const output = find("status", HTMLElement);
  output.dataset.status = status;
  write(output, status);
  write(find("notice", HTMLElement), notice);
  find("notice", HTMLElement).hidden = notice === "";
}
