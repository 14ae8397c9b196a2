
export default picture((root, self) => {
  const plot = add(root, self.data.shares.length ? "plot" : "plot flat");
  const boxes = self.data.shares.map(() => add(plot, "box"));
  const track = add(root, "track");
  const ticks = add(root, "ticks");
  const warp = (value) => (self.data.log ? Math.log(value) : value);
  const place = (value) => (warp(value) - warp(self.data.low)) / (warp(self.data.high) - warp(self.data.low));

  function valueAt(share) {
    const { low, high, log, step } = self.data;
    if (log) return Number((low * (high / low) ** share).toPrecision(2));
    return Number((Math.round((low + share * (high - low)) / step) * step).toPrecision(12));
  }

  // A value stops at its neighbours: the order is never changed for the expert.
  function set(i, value) {
    const { values, data } = self;
    const inOrder = !(value <= values[i - 1]) && !(value >= values[i + 1]);
    if (inOrder && value >= data.low && value <= data.high) values[i] = value;
  }

  function nudge(i, direction) {
    const value = self.values[i];
    const step = self.data.step ?? 10 ** (Math.floor(Math.log10(value * (1 + direction * 1e-9))) - 1);
    set(i, Number((value + direction * step).toPrecision(12)));
  }

  const handles = self.values.map((_, i) => {
    const handle = add(track, "handle");
    Object.assign(handle, { tabIndex: 0, role: "slider" });
    handle.onkeydown = (event) => {
      const direction = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
      if (!direction) return;
      event.preventDefault();
      nudge(i, direction);
      self.send();
      self.draw();
    };
    return handle;
  });

  let held, grip;
  const pointer = (event) => {
    const { left, width } = track.getBoundingClientRect();
    return (event.clientX - left) / width;
  };
  onDrag(
    track,
    self,
    "slide",
    (event) => {
      const distances = self.values.map((value) => Math.abs(place(value) - pointer(event)));
      held = distances.indexOf(Math.min(...distances));
      grip = pointer(event) - place(self.values[held]);
      handles[held].focus();
    },
    (event) => set(held, valueAt(clamp(pointer(event) - grip, 0, 1))),
  );

  return () => {
    const { values, data } = self;
    const widths = data.shares.map((_, i) => place(values[i + 1]) - place(values[i]));
    const tallest = Math.max(...data.shares.map((share, i) => share / widths[i]));
    boxes.forEach((box, i) => {
      box.dataset.label = data.labels[i];
      Object.assign(box.style, {
        left: `${100 * place(values[i])}%`,
        width: `${100 * widths[i]}%`,
        height: `${(80 * data.shares[i]) / widths[i] / tallest}%`,
        background: data.colours[i],
      });
    });
    handles.forEach((handle, i) => {
      handle.style.left = `${100 * place(values[i])}%`;
      handle.dataset.label = values[i] + data.suffix;
      describe(handle, data.names[i], values[i], data.low, data.high, handle.dataset.label);
    });
    ticks.replaceChildren();
    for (const [value, label] of data.ticks) {
      add(ticks, "tick", label + data.suffix).style.left = `${100 * place(value)}%`;
    }
  };
});
