// Making and updating elements. Text only ever becomes a text node, never markup.

export const byId = (id) => document.getElementById(id);

/** An HTML element, as in `html("a.button", {href}, "Open")`. The attributes are optional. */
export const html = (...parts) => build("http://www.w3.org/1999/xhtml", ...parts);

export const svg = (...parts) => build("http://www.w3.org/2000/svg", ...parts);

/**
 * Makes these the element's children, reusing those it has, so that a live update keeps the focus,
 * the selection and the ticks. A child is matched by its tag and its `data-key`.
 */
export function fill(parent, ...children) {
  const wanted = nodes(children);
  const names = new Set(wanted.map(identity));
  for (const old of [...parent.childNodes]) if (!names.has(identity(old))) old.remove();
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (old && identity(old) === identity(node)) update(old, node);
    else parent.insertBefore(node, old ?? null);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

/** One of the API's messages, with what it puts between backticks set as code. */
export const withCode = (message) =>
  message.split("`").map((part, index) => (index % 2 ? html("code", part) : part));

/** A study's label in the pieces between which a line may break. */
export const labelPieces = (label) => label.split(/(?<=[: ])/);

export const breakable = (label) => labelPieces(label).map((piece, index) => [index > 0 && html("wbr"), piece]);

/** A table of `{label, kind, cell}` columns, whose rows turn into blocks on a phone. */
export function table(columns, items) {
  const row = (item) =>
    html("tr", { "data-key": item.id }, columns.map(({ label, kind, cell }) =>
      html("td", { class: kind, "data-label": label }, cell(item))));
  const headings = columns.map(({ label, kind }) => html("th", { class: kind, scope: "col" }, label));
  return html("table.rows", html("thead", html("tr", headings)), html("tbody", items.map(row)));
}

function build(namespace, selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS(namespace, tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) setAttribute(element, name, value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

/** Lists are flattened, and null, false and "" are left out. */
function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(child)));
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key}`;

function update(old, node) {
  if (old.isEqualNode(node)) return;
  if (old instanceof Text) {
    old.data = node.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) setAttribute(old, name, value);
  fill(old, [...node.childNodes]);
}

function setAttribute(element, name, value) {
  // The content policy forbids a style attribute, but not the style object.
  if (name === "style") element.style.cssText = value;
  else element.setAttribute(name, value);
}
