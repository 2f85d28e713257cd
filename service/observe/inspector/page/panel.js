// The picked NPC in words and numbers.
import { element, fill, find, keyed, write } from "./dom.js";
import { ACTIVITIES, ATTITUDES, teamColor, VERDICTS } from "./palette.js";
import { ago, distance } from "./units.js";

/** @import {Contact, Npc} from "./types.js" */
/** @import {Units} from "./units.js" */

/** @typedef {[string, Node | string]} Fact */

const MOST_CONTACTS = 12; // Of one key.

/** @param {string | null} id Null when nobody is picked. @param {Npc | null} npc @param {Units} units */
export function showPanel(id, npc, units) {
  find("hints", HTMLElement).hidden = id !== null;
  find("npc", HTMLElement).hidden = id === null;
  if (id === null) return;
  write(find("npc-title", HTMLElement), `Entity ${id}`);
  const details = npc
    ? [
        ...company(npc),
        senses(npc, units),
        plan(npc),
        blackboard(npc, units),
        ...scores(npc, units),
      ]
    : [];
  fill(find("npc-details", HTMLElement), ...details);
  fill(
    find("npc-facts", HTMLElement),
    npc ? basics(npc, units) : element("p", "No entity has this id now."),
  );
}

/** @param {Fact[]} facts */
function list(facts) {
  return element(
    "dl",
    ...facts.flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

/** @param {string} title @param {string} note @param {...Node} children */
function section(title, note, ...children) {
  return element("section", element("h3", title, element("span", note)), ...children);
}

/** @param {Npc} npc @param {Units} units */
function basics(npc, units) {
  const { name, color } = ACTIVITIES[npc.activity];
  /** @type {Fact[]} */
  const facts = [
    ["State", keyed("span", color, name)],
    ["Order", npc.order],
    ["Team", keyed("span", teamColor(npc.team), String(npc.team))],
    ["Profile", npc.profile || "the default"],
    ["Position", units.point(npc.position)],
    ["Speed", `${units.length(Math.hypot(...npc.velocity))}/s`],
  ];
  if (npc.passage) {
    const { kind, end } = npc.passage;
    const what = kind === "jump" ? "a jump" : `${kind} “${npc.passage.name}”`;
    facts.splice(1, 0, ["At", what], ["Far side", units.point(end)]);
  }
  const goal = npc.route.at(-1);
  if (goal) {
    const legs = npc.route.map((corner, i) => distance(npc.route[i - 1] ?? npc.position, corner));
    const length = units.length(legs.reduce((sum, leg) => sum + leg));
    const way = legs.length > 1 ? `${length} in ${legs.length} legs` : length;
    facts.push(
      ["Goal", units.point(goal)],
      ["Route", npc.routeStatus ? `${way}; ${npc.routeStatus}` : way],
    );
  }
  return list(facts);
}

/** @param {Npc} npc */
function company({ company }) {
  if (!company) return [];
  const { neighbours, mass, stuckSeconds, makesWayFor } = company;
  const ahead = neighbours.find((other) => other.holdsItUp);
  /** @type {Fact[]} */
  const facts = [["Mass", String(Number(mass.toPrecision(3)))]];
  if (ahead) facts.push(["Held up by", ahead.id]);
  if (makesWayFor !== null) facts.push(["Makes way for", makesWayFor]);
  if (stuckSeconds >= 1) facts.push(["No nearer for", `${stuckSeconds.toFixed(0)} s`]);
  return [section("Crowd", `heeds ${neighbours.length}`, list(facts))];
}

/** @param {Npc} npc @param {Units} units */
function senses({ cones, senseTraces, sphere }, units) {
  /** @type {Fact[]} */
  const facts = cones.map(({ range, degrees }) => [
    "Sight",
    `${units.length(range)}, ${Math.round(degrees)}°`,
  ]);
  const blocked = senseTraces.filter((trace) => trace.blocked).length;
  facts.push(["Rays", `${senseTraces.length - blocked} clear, ${blocked} blocked`]);
  if (sphere) {
    const hits = sphere.rays.filter((ray) => ray.blocked).length;
    const lean = units.length(distance(sphere.centre, sphere.target));
    facts.push(
      ["Sphere", `${hits} of ${sphere.rays.length} rays hit`],
      ["Average", `${lean} away${sphere.found ? "" : "; no push"}`],
    );
  }
  return section("Traces", "", list(facts));
}

/** @param {Npc} npc */
function plan({ plan }) {
  if (!plan) return section("Last plan", "", element("p", "None since it was picked."));
  const rows = Object.entries(VERDICTS).flatMap(([verdict, { color, meaning }]) => {
    const spots = plan.candidates.filter((candidate) => candidate.verdict === verdict);
    if (spots.length === 0) return [];
    const count = verdict === "chosen" ? spots[0].source : String(spots.length);
    return [keyed("li", color, meaning, element("b", count))];
  });
  const verdicts = element("ul", ...rows);
  verdicts.className = "keys";
  return section("Last plan", `${plan.candidates.length} spots, ${ago(plan.age)}`, verdicts);
}

/** Each spot of a position query, best first. @param {Npc} npc @param {Units} units */
function scores({ plan }, units) {
  const spots = plan?.candidates.filter((spot) => spot.readings.length > 0) ?? [];
  if (spots.length === 0) return [];
  const order = Object.keys(VERDICTS);
  spots.sort((a, b) => order.indexOf(a.verdict) - order.indexOf(b.verdict) || b.score - a.score);
  const rounded = (/** @type {number} */ value) => String(Number(value.toPrecision(3)));
  const rows = spots.map(({ position, verdict, score, readings }) => {
    const cells = readings.map(({ isLength, value, passed }) =>
      element(
        "td",
        element(passed ? "span" : "s", isLength ? units.length(value) : rounded(value)),
      ),
    );
    const row = element(
      "tr",
      element("td", keyed("span", VERDICTS[verdict].color, rounded(score))),
      ...cells,
    );
    row.title = `${units.point(position)}: ${readings.map((it) => rounded(it.score)).join(" + ")}`;
    return row;
  });
  const names = ["score", ...spots[0].readings.map((reading) => reading.measure)];
  const table = element(
    "table",
    element("tr", ...names.map((name) => element("th", name))),
    ...rows,
  );
  table.className = "scores";
  return [section("Scores", "struck out: fails that test", table)];
}

/** @param {Npc} npc @param {Units} units */
function blackboard(npc, units) {
  const entries = npc.blackboard.flatMap(({ key, age, contacts }) => {
    const more = contacts.length - MOST_CONTACTS;
    return [
      element("h4", key, element("span", age === null ? "never refreshed" : ago(age))),
      ...contacts.slice(0, MOST_CONTACTS).map((each) => contact(each, npc, units)),
      ...(more > 0 ? [element("p", `and ${more} more`)] : []),
      ...(contacts.length === 0 ? [element("p", "No contacts.")] : []),
    ];
  });
  return section("Blackboard", "", ...(entries.length > 0 ? entries : [element("p", "Empty.")]));
}

/** @param {Contact} contact @param {Npc} npc @param {Units} units */
function contact({ id, attitude, status, position, age, strength, awareness, tag }, npc, units) {
  const when = status === "remembered" ? ago(age) : status;
  const notes = [
    `${units.length(distance(npc.position, position))} away`,
    ...(strength > 0 ? [`strength ${Number(strength.toPrecision(2))}`] : []),
    ...(status === "suspected" ? [`awareness ${awareness.toFixed(2)}`] : []),
    ...(tag ? [tag] : []),
  ];
  const row = element(
    "div",
    keyed("div", ATTITUDES[attitude], `${id ?? "nobody"} · ${attitude} · ${when}`),
    element("p", `at ${units.point(position)}`),
    element("p", notes.join(", ")),
  );
  row.className = "contact";
  return row;
}
