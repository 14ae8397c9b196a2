// What the draggable pictures share. Each keeps its own values while the server catches up.

const ECHO_WAIT = 3000;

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

function onDrag(surface, self, start, move) {
  surface.onpointerdown = (event) => {
    event.preventDefault();
    surface.setPointerCapture(event.pointerId);
    self.held = true;
    start(event);
    self.draw();
  };
  surface.onpointermove = (event) => self.held && (move(event), self.draw());
  surface.onpointerup = surface.onpointercancel = () => {
    if (!self.held) return;
    self.held = false;
    self.send();
    self.draw();
  };
}

function describe(element, name, value, low, high, text) {
  const settings = { label: name, valuenow: value, valuemin: low, valuemax: high, valuetext: text };
  for (const [key, setting] of Object.entries(settings)) element.setAttribute(`aria-${key}`, setting);
}
