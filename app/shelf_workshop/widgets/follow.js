// Keeps a page in step with its workshop. The server pushes a fingerprint of this seat's view,
// and the page runs again when that differs from the one it was drawn from.

const NEW_FIELD_WAIT = 2000;
const RETRY = 1000;
const POLL = 3000;
const SILENCE = 10000;

// A run that is under way, such as the one after this seat's own command, may be enough.
function catchUp(page) {
  clearTimeout(page.waiting);
  if (page.latest === page.fingerprint) return;
  if (document.querySelector(STREAMLIT.busy)) {
    page.waiting = setTimeout(() => catchUp(page), 40);
  } else {
    page.rerun();
  }
}

function hear(page, fingerprint) {
  page.latest = fingerprint;
  catchUp(page);
}

function connect(page) {
  const scheme = location.protocol === "https:" ? "wss" : "ws";
  page.socket?.close();
  page.heard = Date.now();
  const socket = (page.socket = new WebSocket(`${scheme}://${location.host}/live?seat=${page.seat}`));
  socket.onmessage = ({ data }) => {
    page.heard = Date.now();
    hear(page, data);
  };
  // An empty fingerprint says that the seat has ended.
  const again = () => page.socket === socket && page.latest !== "" && connect(page);
  socket.onclose = () => setTimeout(again, RETRY);
}

// A socket can die without closing, as when a laptop sleeps. So when it is silent, ask instead.
function pollWhenSilent(page) {
  setInterval(async () => {
    if (page.latest === "" || (page.socket.readyState === 1 && Date.now() - page.heard < SILENCE)) return;
    if (Date.now() - page.heard >= SILENCE) connect(page);
    const response = await fetch(`/live?seat=${page.seat}`).catch(() => null);
    if (response?.ok) hear(page, await response.text());
  }, POLL);
}

// The second half of a double click would land on whatever button has taken the first's place.
function ignoreDoubleClicks() {
  const ignore = (event) => {
    if (event.detail > 1 && event.target.closest(STREAMLIT.button)) event.stopPropagation();
  };
  document.addEventListener("click", ignore, true);
}

// In a container whose key starts with "enter-", Enter in the field presses the first button.
function pressOnEnter() {
  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Enter" || target.tagName !== "INPUT") return;
    target.closest(keyed("enter-"))?.querySelector(`${STREAMLIT.button} button`)?.click();
  });
}

// A field in a container whose key starts with "focus-" is the one thing that its page asks for, so
// it takes the cursor as it appears, unless that is in another field. While the page is redrawn, the
// last such field can linger, and the new one may not be ready, so it is tried until it has had it.
function focusNewFields() {
  const met = new Set();
  new MutationObserver(() => {
    const fields = [...document.querySelectorAll(`${keyed("focus-")} :is(${STREAMLIT.textFields})`)];
    const keys = fields.map(keyOf);
    for (const key of met) if (!keys.includes(key)) met.delete(key);
    const field = fields.find((each) => !met.has(keyOf(each)));
    if (!field) return;
    const active = document.activeElement;
    if (fields.includes(active) || !active?.matches("input, textarea")) field.focus();
    if (document.activeElement?.matches("input, textarea")) met.add(keyOf(field));
  }).observe(document.body, { childList: true, subtree: true });
}

// In guided entry the next field appears only once this one is good, too late for Tab or Enter.
function moveOnToNewFields() {
  let timer;
  document.addEventListener("keydown", ({ key, shiftKey, target }) => {
    const group = target.matches("input") && target.closest(`${keyed("answer-")}[class*='-typed']`);
    if (!group || shiftKey || !["Tab", "Enter"].includes(key)) return;
    clearTimeout(timer);
    const fields = () => [...group.querySelectorAll("input")];
    const next = fields().indexOf(target) + 1;
    if (key === "Tab" && fields()[next]) return;
    const deadline = Date.now() + NEW_FIELD_WAIT;
    const look = () => {
      fields()[next]?.focus();
      timer = !fields()[next] && Date.now() < deadline && setTimeout(look, 30);
    };
    look();
  });
}

function offerNumberPads() {
  const offer = ({ target }) => {
    if (target.matches?.("[class*='-number-'] input")) target.inputMode = "decimal";
  };
  document.addEventListener("pointerdown", offer, true);
  document.addEventListener("focusin", offer, true);
}

export default function ({ data, setStateValue, setTriggerValue }) {
  const first = !window.shelfWorkshop;
  const page = (window.shelfWorkshop ??= {});
  if (!first && page.task !== data.task) {
    document.querySelector(STREAMLIT.scroller)?.scrollTo(0, 0);
  }
  Object.assign(page, data);
  page.rerun = () => {
    window.dispatchEvent(new Event("meetingchange"));
    setTriggerValue("changed", Date.now());
  };
  // These are state and not a trigger, which a later one could replace on its way.
  page.lastWords = (page.lastWords ?? []).filter(([serial]) => serial > data.rescued);
  page.rescue = (key, words) => {
    page.serial = Math.max(Date.now(), (page.serial ?? 0) + 1);
    page.lastWords = [...page.lastWords, [page.serial, key, words]];
    setStateValue("words", page.lastWords);
  };
  if (first) {
    keepTyping((key, words) => page.rescue(key, words));
    connect(page);
    pollWhenSilent(page);
    ignoreDoubleClicks();
    saveTextAreasWhileTyping();
    pressOnEnter();
    focusNewFields();
    moveOnToNewFields();
    offerNumberPads();
  }
}
