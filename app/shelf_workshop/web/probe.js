// Finds out whether the network blocks websockets, without which Streamlit draws nothing. A proxy
// may refuse one, leave it unanswered, or accept it and pass nothing on.

const FIRST_WAIT = 4000;
const SECOND_WAIT = 2000;
const AFTER_REFUSAL = 500;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const seatQuery = () => {
  const seat = new URLSearchParams(location.search).get("seat");
  return seat === null ? "" : `?seat=${encodeURIComponent(seat)}`;
};

// Gives "open", "blocked", or "down" if ordinary requests fail too.
async function probe() {
  const sockets = [];
  let hasEchoed = false;
  const attempt = (wait) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${location.origin.replace("http", "ws")}/probe`);
      sockets.push(socket);
      socket.onopen = () => socket.send("?");
      socket.onmessage = () => resolve((hasEchoed = true));
      socket.onclose = () => setTimeout(resolve, AFTER_REFUSAL);
      setTimeout(resolve, wait);
    });
  const serverAnswers = () =>
    fetch("/probe", { priority: "high" }).then(({ status }) => status === 204, () => false);

  let verdict = "down";
  await attempt(FIRST_WAIT);
  // The server may have been starting or stopping, so it must answer on both sides of a second try.
  if (!hasEchoed && (await serverAnswers())) {
    if (!hasEchoed) await attempt(SECOND_WAIT);
    if (!hasEchoed && (await serverAnswers())) verdict = "blocked";
  }
  for (const socket of sockets) socket.close();
  return hasEchoed ? "open" : verdict;
}

function tellTheTeam() {
  fetch(`/plain/blocked${seatQuery()}`, { method: "POST", keepalive: true }).catch(() => null);
}
