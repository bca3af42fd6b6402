// Refuses too large a choice before any of it is sent, and shows that a long upload is under way.
const chooser = document.getElementById("files");

chooser.addEventListener("change", () => {
  const { mostBytes, mostFiles, tooMuch } = chooser.dataset;
  const bytes = [...chooser.files].reduce((sum, file) => sum + file.size, 0);
  chooser.setCustomValidity(bytes > Number(mostBytes) || chooser.files.length > Number(mostFiles) ? tooMuch : "");
  chooser.reportValidity();
});

chooser.form.addEventListener("submit", () => {
  chooser.form.querySelector("button").textContent = "Sending…";
});
