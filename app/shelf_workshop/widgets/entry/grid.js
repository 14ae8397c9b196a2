
export default picture((root, self) => {
  const { chips } = self.data;
  const board = add(root, chips ? "board chips" : "board");
  const ticks = add(root, "ticks");
  const caption = add(root, "caption");
  caption.role = "status";
  // The board keeps its height while it is held, so that nothing moves under the pointer.
  let rows;
  const set = (i, value) => (self.values[i] = clamp(value, 0, self.data.most));

  const columns = self.values.map((_, i) => {
    const column = add(board, "column");
    add(column, "pile");
    Object.assign(column, { tabIndex: i ? -1 : 0, role: "spinbutton" });
    column.onkeydown = (event) => {
      const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const now = self.values[i];
      const keys = { ArrowUp: now + 1, ArrowDown: now - 1, Delete: 0, Backspace: 0 };
      const value = chips && /^\d$/.test(event.key) ? Number(event.key) : keys[event.key];
      if (sideways) columns[i + sideways]?.focus();
      else if (value === undefined) return;
      else set(i, value), self.send(), self.draw();
      event.preventDefault();
    };
    column.onfocus = () => columns.forEach((other) => (other.tabIndex = other === column ? 0 : -1));
    return column;
  });

  function cell(event) {
    const { left, bottom, width, height } = board.getBoundingClientRect();
    const i = Math.floor(((event.clientX - left) / width) * columns.length);
    const level = ((bottom - event.clientY) / height) * rows;
    return [clamp(i, 0, columns.length - 1), clamp(chips ? Math.ceil(level) : Math.round(level), 0, rows)];
  }

  let last;
  onDrag(
    board,
    self,
    "tap",
    (event) => {
      const [i, level] = (last = cell(event));
      // Pressing the top chip takes it off.
      set(i, chips && level === self.values[i] ? level - 1 : level);
      columns[i].focus();
    },
    (event) => {
      const [i, level] = cell(event);
      if (i !== last[0] || level !== last[1]) set(...(last = [chips ? i : last[0], level]));
    },
  );

  function drawEdges() {
    const { edges } = self.data;
    const room = 8 * Math.max(...edges.map((edge) => edge.length)) + 6;
    const every = Math.ceil((room * columns.length) / (board.clientWidth || 320));
    ticks.replaceChildren();
    edges.forEach((edge, i) => {
      if (i % every === 0) add(ticks, "tick", edge).style.left = `${(100 * i) / columns.length}%`;
    });
  }
  new ResizeObserver(drawEdges).observe(board);

  return () => {
    const { values, data } = self;
    const total = values.reduce((sum, value) => sum + value, 0);
    const highest = Math.max(...values);
    if (!self.held) rows = chips ? Math.max(10, highest + 2) : clamp(10 * Math.ceil(highest / 10) + 10, 50, 105);
    board.style.setProperty("--rows", rows);
    columns.forEach((column, i) => {
      const share = chips && total ? `, ${Math.round((100 * values[i]) / total)}%` : "";
      const label = chips ? `${values[i]} chips${share}` : `${values[i]}%`;
      column.firstChild.style.height = `${(100 * values[i]) / rows}%`;
      column.firstChild.dataset.label = values[i] ? values[i] + (chips ? "" : "%") : "";
      describe(column, data.names[i], values[i], 0, data.most, label);
    });
    const worth = total ? `${total} placed, so each chip is worth ${Number((100 / total).toPrecision(2))}%.` : "No chips yet.";
    caption.textContent = [data.title, chips ? worth : "Tap or drag a bar to adjust it."].filter(Boolean).join(" · ");
    drawEdges();
  };
});
