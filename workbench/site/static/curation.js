// A key presses the control whose `data-key` names it: the focused item's, or else the page's. j and k move the focus.
const items = [...document.querySelectorAll("[data-item]")];
let leaving = false;

function focusedItem() {
  return document.activeElement.closest("[data-item]");
}

function control(key) {
  const named = [...document.querySelectorAll("[data-key]")].filter((one) => one.dataset.key === key);
  return named.find((one) => [null, focusedItem()].includes(one.closest("[data-item]")));
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input, select, textarea") && event.key !== "Escape";
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  if (step && items.length) {
    items[Math.min(Math.max(items.indexOf(focusedItem()) + step, 0), items.length - 1)].focus();
  } else if (control(event.key) && !event.repeat && !leaving) {
    // A key that is held down must not decide record after record.
    event.preventDefault();
    control(event.key).click();
  }
});
document.addEventListener("submit", (event) => (leaving = event.target.method === "post"));
window.addEventListener("pageshow", () => (leaving = false));

// After a decision the next record has moved up to its place, unless it was the last.
if (items[0]?.matches("article")) (document.getElementById(location.hash.slice(1)) ?? items.at(location.hash ? -1 : 0)).focus({ preventScroll: !location.hash });
