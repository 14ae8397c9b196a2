// Leads from a page that cannot connect to the plain one. It follows probe.js.

const BETWEEN_PROBES = 3000;

// The network can change under an open page. That page stays, since it may hold unsent typing.
function offerPlainPage() {
  const offer = document.createElement("p");
  offer.role = "alert";
  offer.style.cssText =
    "position: fixed; inset: auto 0 0; z-index: 1000000; margin: 0; padding: 1rem;" +
    "background: #fff4e0; color: #1b2733; border-top: 2px solid #c8510a; font: 1rem system-ui";
  const link = Object.assign(document.createElement("a"), {
    href: `/plain${seatQuery()}`,
    textContent: "See what you can do",
  });
  offer.append("Your network now blocks this page. ", link);
  return document.body.appendChild(offer);
}

(async () => {
  let verdict;
  while ((verdict = await probe()) === "down") await pause(BETWEEN_PROBES);
  if (verdict === "blocked") {
    tellTheTeam();
    location.replace(`/plain${seatQuery()}`);
    return;
  }
  const isOffline = () => document.querySelector(STREAMLIT.offline);
  for (let offer = null; ; ) {
    await pause(BETWEEN_PROBES);
    if (!isOffline()) {
      offer?.remove();
      offer = null;
    } else if (!offer && (await probe()) === "blocked" && isOffline()) {
      tellTheTeam();
      offer = offerPlainPage();
    }
  }
})();
