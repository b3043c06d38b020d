// Builds and updates elements. Strings only ever become text nodes, so nothing said can become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("p.a.b", attributes, ...children)`. Attributes that are false or null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element[name] = value;
    // The page's policy forbids the style attribute, but not the object model.
    else if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

/** Gives `parent` these children but keeps the elements it has, so focus and clicks survive a redraw. */
export function patch(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((next, index) => {
    const key = next.dataset?.key;
    const rest = key ? [...parent.childNodes].slice(index) : [parent.childNodes[index]];
    const twin = rest.find((old) => old?.nodeName === next.nodeName && old.dataset?.key === key);
    if (!twin) return parent.insertBefore(next, parent.childNodes[index] ?? null);
    while (parent.childNodes[index] !== twin) parent.childNodes[index].remove();
    update(twin, next);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(old, next) {
  if (old instanceof Text) {
    if (old.data !== next.data) old.data = next.data;
    return;
  }
  for (const { name } of [...old.attributes]) {
    // Whether a <details> is open is the reader's choice.
    if (!next.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  old.onclick = next.onclick;
  patch(old, [...next.childNodes]);
}
