// Streamlit adds to the history at each change of address, even one that only corrects what was
// typed. Here a click adds one entry at most, and so does the meeting when it changes the page.
// Any other change takes the place of the last. This must run before Streamlit's own script.

{
  const push = history.pushState.bind(history);
  // What may still add an entry. After Back, nothing: a late answer to an earlier request would
  // otherwise add one, and Forward would be lost.
  let cause = null;

  const begin = ({ type, target }) => {
    // The links to a seat's pages add their own entries.
    cause = type === "click" && target.closest(".sw-pages") ? null : type;
  };
  for (const type of ["click", "meetingchange"]) window.addEventListener(type, begin, true);
  window.addEventListener("popstate", () => (cause = null));

  history.pushState = (state, title, address) => {
    const leavesPage = new URL(address, location).pathname !== location.pathname;
    if (cause === "click" || (cause === "meetingchange" && leavesPage)) {
      cause = null;
      push(state, title, address);
    } else {
      history.replaceState(state, title, address);
    }
  };
}
