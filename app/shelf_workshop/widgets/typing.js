// Keeps typing safe while the page is redrawn. Streamlit sends a field only now and then, and
// forgets the rest when the field is moved or taken away, so the browser holds on to it here.

const PAUSE_IN_TYPING = 900;
const LONGEST_UNSAVED = 4000;
const STAND_IN_WAIT = 3000;

const keyed = (start) => `[class*='${STREAMLIT.keyPrefix}${start}']`;
const keyOf = (field) => field.closest(keyed(""))?.className.split(STREAMLIT.keyPrefix)[1].split(" ")[0];
// A key ends with its edition, which changes when the server replaces the field.
const nameOf = (key) => key?.replace(/-\d+$/, "");

function successorOf(key) {
  const fields = [...document.querySelectorAll(STREAMLIT.textFields)].filter((field) => nameOf(keyOf(field)) === nameOf(key));
  return fields.findLast((field) => !field.disabled && !field.closest("details:not([open])"));
}

function enter(field, words) {
  // React hears of a new value only through the prototype's setter.
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, words);
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function handOver(from, to, withWords) {
  to.focus();
  if (withWords) {
    // A new field may have yet to take its value from the server, and a first change makes it.
    enter(to, `${from.value} `);
    enter(to, from.value);
  }
  to.setSelectionRange(from.selectionStart, from.selectionEnd);
}

// Takes the keystrokes from when a field goes until the server has drawn another for its words.
function standIn(field, rescue, gone) {
  const box = document.body.appendChild(document.createElement(field.tagName));
  Object.assign(box, { className: "sw-stand-in", value: field.value, ariaLabel: "What you were typing" });
  box.focus();
  box.setSelectionRange(field.selectionStart, field.selectionEnd);
  let saving, leaving;
  box.close = () => {
    box.onblur = null;
    clearTimeout(saving);
    clearTimeout(leaving);
    box.remove();
    gone();
  };
  const leave = () => (leaving = setTimeout(document.querySelector(STREAMLIT.busy) ? leave : () => box.onblur(), STAND_IN_WAIT));
  box.oninput = () => {
    saving ??= setTimeout(() => ((saving = null), rescue(box.value)), 2 * PAUSE_IN_TYPING);
    clearTimeout(leaving);
    leave();
  };
  box.onblur = () => (rescue(box.value), box.close());
  leave();
  return box;
}

// `rescue(key, words)` gives the server the last words of a field that has left the page.
function keepTyping(rescue) {
  const unsent = new Map();
  let focused, waiting;

  document.addEventListener("focusin", ({ target }) => {
    focused = target.matches(STREAMLIT.textFields) ? { field: target, key: keyOf(target) } : null;
  });
  document.addEventListener("input", ({ target }) => {
    if (target.matches(STREAMLIT.textFields)) unsent.set(target, keyOf(target));
  });
  // Leaving a field sends it, and unless a run is under way the server still knows the field.
  const sent = (field) => document.querySelector(STREAMLIT.busy) || unsent.delete(field);
  document.addEventListener("focusout", ({ target }) => {
    // A field also loses the focus just before it is removed.
    queueMicrotask(() => {
      if (!target.isConnected) return;
      sent(target);
      if (focused?.field === target) focused = null;
    });
  });
  // Not every browser takes the focus out of a field when a button is pressed.
  document.addEventListener("click", ({ isTrusted, target }) => {
    if (isTrusted && target.closest(STREAMLIT.button)) focused?.field.blur();
  }, true);
  // Enter may send the whole form, whose words must not then come back.
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.closest(keyed("enter-"))) unsent.delete(target);
  }, true);

  new MutationObserver(() => {
    if (focused && !focused.field.isConnected) {
      const { field, key } = focused;
      const typed = unsent.delete(field);
      const next = successorOf(key);
      focused = null;
      if (next) {
        handOver(field, next, typed);
      } else if (typed) {
        rescue(key, field.value);
        waiting = { key, box: standIn(field, (words) => rescue(key, words), () => (waiting = null)) };
      }
    }
    const next = waiting && successorOf(waiting.key);
    if (next) {
      const { box } = waiting;
      box.onblur = null;
      handOver(box, next, true);
      box.close();
    }
    for (const [field, key] of unsent) {
      if (!field.isConnected) unsent.delete(field), rescue(key, field.value);
    }
  }).observe(document.body, { childList: true, subtree: true });
}

// A text area would otherwise reach the server only on leaving it.
function saveTextAreasWhileTyping() {
  let timer, since;
  document.addEventListener("input", ({ target }) => {
    if (target.tagName !== "TEXTAREA") return;
    clearTimeout(timer);
    const apply = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
    since ??= Date.now();
    const wait = Math.min(PAUSE_IN_TYPING, since + LONGEST_UNSAVED - Date.now());
    timer = setTimeout(() => ((since = null), target.dispatchEvent(apply)), wait);
  });
}

