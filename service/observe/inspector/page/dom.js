// Making and finding elements. Strings only ever become text nodes.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} tag @param {...(Node | string)} children */
export function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** A line with a swatch before it. @param {string} tag @param {string} color @param {...(Node | string)} children */
export function keyed(tag, color, ...children) {
  const made = element(tag, ...children);
  made.className = "key";
  made.style.setProperty("--swatch", color);
  return made;
}

/** Leaves an unchanged element alone, and so any text selected in it. @param {Element} parent @param {...Node} children */
export function fill(parent, ...children) {
  const old = parent.childNodes;
  if (old.length === children.length && children.every((child, i) => child.isEqualNode(old[i]))) {
    return;
  }
  parent.replaceChildren(...children);
}

/** @param {Element} parent @param {string} text */
export function write(parent, text) {
  if (parent.textContent !== text) parent.textContent = text;
}
