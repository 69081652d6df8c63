export const $ = (selector, root = document) => root.querySelector(selector);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

const WORDS = JSON.parse($("#words").textContent);

// A sentence that the server has translated.
export const say = (name, values = {}) => WORDS[name].replace(/{(\w+)}/g, (_, gap) => values[gap]);

export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

// The Enter that ends an IME's conversion is not meant for the page. Safari marks it only by its code.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

// What the browser keeps for this folder: over a reload in sessionStorage, and longer in localStorage.
export function kept(storage, kind) {
  const prefix = `${document.body.dataset.folder}:${kind}:`;
  const get = (name) => JSON.parse(storage.getItem(prefix + name));
  return {
    get,
    set: (name, value) =>
      value ? storage.setItem(prefix + name, JSON.stringify(value)) : storage.removeItem(prefix + name),
    values: () =>
      Object.keys(storage)
        .filter((key) => key.startsWith(prefix))
        .sort()
        .map((key) => get(key.slice(prefix.length))),
  };
}

// Show new HTML by changing only what differs, so that the focus and half-typed text stay where they are.
// An element with `data-keep` is left as a person has changed it.
export function redraw(element, html) {
  const fresh = document.createElement("template");
  fresh.innerHTML = html;
  patchChildren(element, fresh.content);
}

function patchChildren(old, fresh) {
  const wanted = [...fresh.childNodes];
  const ids = new Set(wanted.map((node) => node.id));
  for (const node of [...old.children]) if (node.id && !ids.has(node.id)) node.remove();
  const spare = [...old.childNodes];
  const nodes = wanted.map((node) => {
    const at = spare.findIndex((each) => each.nodeName === node.nodeName && each.id === node.id);
    return at < 0 ? node : patch(spare.splice(at, 1)[0], node);
  });
  for (const node of spare) node.remove();
  nodes.forEach((node, at) => old.childNodes[at] === node || old.insertBefore(node, old.childNodes[at] ?? null));
}

function patch(old, fresh) {
  if (old.isEqualNode(fresh) || old.hasAttribute?.("data-keep")) return old;
  if (!old.attributes) return Object.assign(old, { data: fresh.data });
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  patchChildren(old, fresh);
  return old;
}
