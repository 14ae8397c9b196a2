// What the draggable pictures share. Each keeps its own values while the server catches up.

const ECHO_WAIT = 3000;
// How far a finger moves sideways, in pixels, before it is taken to be dragging.
const SLOP = 6;

function add(parent, className, text = "") {
  const element = parent.appendChild(document.createElement("div"));
  element.className = className;
  element.textContent = text;
  return element;
}

const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

// `build` makes the elements once and returns the function that redraws them.
function picture(build) {
  return ({ data, parentElement, setTriggerValue }) => {
    const self = (parentElement.picture ??= {});
    self.send = () => {
      self.sent = JSON.stringify(self.values);
      clearTimeout(self.timer);
      self.timer = setTimeout(() => ((self.sent = null), self.receive()), ECHO_WAIT);
      setTriggerValue("moved", [...self.values]);
    };
    self.receive = () => {
      if (JSON.stringify(data.values) === self.sent) self.sent = null;
      if (self.held || self.sent) return;
      Object.assign(self, { data, values: [...data.values] });
      self.draw ??= build(add(parentElement, "picture"), self);
      self.draw();
    };
    self.receive();
  };
}

// A finger may only be scrolling the page, so landing changes nothing. By `touch`, it has to
// "tap" or to "slide" sideways.
function onDrag(surface, self, touch, start, move) {
  let landed, before;
  const begin = (event) => {
    before = [...self.values];
    self.held = true;
    start(event);
    self.draw();
  };
  const end = () => {
    if (!self.held) return;
    self.held = false;
    if (String(before) !== String(self.values)) self.send();
    self.draw();
  };
  surface.onpointerdown = (event) => {
    landed = event.pointerType === "mouse" ? null : event;
    if (landed) return;
    event.preventDefault();
    surface.setPointerCapture(event.pointerId);
    begin(event);
  };
  surface.onpointermove = (event) => {
    if (touch === "slide" && landed && !self.held && event.buttons) {
      const [across, down] = [event.clientX - landed.clientX, event.clientY - landed.clientY].map(Math.abs);
      if (across > Math.max(SLOP, down)) surface.setPointerCapture(event.pointerId), begin(landed);
    }
    if (self.held) move(event), self.draw();
  };
  surface.onpointerup = end;
  surface.onclick = () => touch === "tap" && landed && (begin(landed), end());
  // The browser has taken the gesture over.
  surface.onpointercancel = () => {
    if (self.held) self.values = before;
    landed = null;
    end();
  };
}

function describe(element, name, value, low, high, text) {
  const settings = { label: name, valuenow: value, valuemin: low, valuemax: high, valuetext: text };
  for (const [key, setting] of Object.entries(settings)) element.setAttribute(`aria-${key}`, setting);
}
