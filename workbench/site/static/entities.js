// Offers the commonest names that start with what has been typed.
const form = document.querySelector("form[data-suggestions]");
let waiting;

form?.addEventListener("input", ({ target }) => {
  clearTimeout(waiting);
  waiting = setTimeout(async () => {
    const typed = target.value;
    const response = await fetch(`${form.dataset.suggestions}?${new URLSearchParams({ q: typed })}`);
    if (!response.ok || response.redirected || target.value !== typed) return;
    // A browser hides the options that do not hold the typed text, such as "X-ray diffraction" for "XRD".
    const options = (await response.json()).map((term) => new Option(term.includes(typed) ? "" : typed, term));
    document.getElementById("suggestions").replaceChildren(...options);
  }, 150);
});
