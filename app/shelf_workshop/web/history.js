// Streamlit adds to the history at each change of address, even one that only corrects what was
// typed. Here a click adds one entry at most, and so does the meeting when it changes the page.
// Any other change takes the place of the last. This must run before Streamlit's own script.

{
  const push = history.pushState.bind(history);
  let isClick = false;
  let hasAdded = false;

  const begin = ({ type, target }) => {
    // The links to a seat's pages add their own entries.
    isClick = type === "click" && !target.closest(".sw-pages");
    hasAdded = false;
  };
  for (const type of ["click", "popstate", "meetingchange"]) window.addEventListener(type, begin, true);

  history.pushState = (state, title, address) => {
    const isElsewhere = new URL(address, location).pathname !== location.pathname;
    const leavesPage = isElsewhere && document.querySelector(".sw-pages a");
    if (hasAdded || !(isClick || leavesPage)) return history.replaceState(state, title, address);
    hasAdded = true;
    push(state, title, address);
  };
}
