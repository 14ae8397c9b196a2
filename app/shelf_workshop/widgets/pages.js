// The links to a seat's pages. Streamlit's own do not tell a screen reader which page is open,
// ignore Ctrl+click, and give the first page a wrong address for a new tab.

// Streamlit changes page without a reload when it hears that the history has moved.
function openInPlace(event) {
  const link = event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // Not every browser takes the focus out of a field, which sends it, when a link is pressed.
  link.focus();
  if (link.pathname === location.pathname || document.querySelector(STREAMLIT.offline)) return;
  History.prototype.pushState.call(history, {}, "", link.href);
  window.dispatchEvent(new PopStateEvent("popstate"));
}

export default function ({ data, parentElement }) {
  const bar = parentElement.querySelector("nav");
  bar.onclick = openInPlace;
  // The links are kept from one run to the next, and so is the keyboard's place among them.
  data.links.forEach(({ label, address, isOpen }, at) => {
    const link = bar.children[at] ?? bar.appendChild(document.createElement("a"));
    if (link.textContent !== label) link.textContent = label;
    link.href = address;
    link.setAttribute("aria-current", isOpen ? "page" : "false");
  });
  while (bar.children.length > data.links.length) bar.lastChild.remove();
}
