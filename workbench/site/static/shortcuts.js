// Presses the button or link whose aria-keyshortcuts names the key, once a page: a second press would answer unseen.
let leaving = false;
addEventListener("pageshow", () => (leaving = false));

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=radio], [type=checkbox]), textarea, select");
  if (leaving || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  leaving = true;
  control.click();
});
