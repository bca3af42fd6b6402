const PREVIEW_AFTER_MS = 250;

function runEditor(form) {
  const box = form.elements.text;
  const preview = document.getElementById("preview");
  const state = document.getElementById("state");
  const share = (pane) => pane.scrollTop / Math.max(pane.scrollHeight - pane.clientHeight, 1);
  let unsaved = "unsaved" in form.dataset;
  let timer;

  async function refresh() {
    const text = box.value;
    const response = await fetch(form.dataset.preview, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": form.elements.csrf_token.value },
      body: JSON.stringify(text),
    });
    const answer = await response.json();
    if (text !== box.value) return;
    if (response.ok) preview.innerHTML = answer.html;
    else preview.textContent = answer.error;
  }

  box.addEventListener("input", () => {
    unsaved = true;
    state.textContent = "not saved";
    clearTimeout(timer);
    timer = setTimeout(refresh, PREVIEW_AFTER_MS);
  });
  box.addEventListener("scroll", () => {
    preview.scrollTop = share(box) * (preview.scrollHeight - preview.clientHeight);
  });
  form.addEventListener("submit", () => {
    unsaved = false;
    sessionStorage.guidelinesScroll = box.scrollTop;
  });
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  box.scrollTop = Number(sessionStorage.guidelinesScroll ?? 0);
}

const editor = document.getElementById("editor");
if (editor) runEditor(editor);

// The count on the button that sends abstracts must never lag behind the ticks.
const narrowing = document.getElementById("narrowing");
narrowing?.addEventListener("change", () => narrowing.requestSubmit());

const note = document.querySelector("#publish [name=note]");
if (note) {
  const key = `guidelinesNote ${note.form.elements.revision.value}`;
  note.value = sessionStorage[key] ?? "";
  note.addEventListener("input", () => (sessionStorage[key] = note.value));
  // Enter would press the first button, and so send work to annotators by a slip.
  note.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
}
