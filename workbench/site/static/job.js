// Keeps a running job's progress fresh, and reloads the page when the job ends.
const panel = document.querySelector("[data-job]");

async function refresh() {
  try {
    const response = await fetch(panel.dataset.job);
    const job = response.ok && !response.redirected ? await response.json() : { active: false };
    if (!job.active) return location.reload();
    panel.innerHTML = job.html;
  } catch {
    // The site may be restarting; the job runs on without it.
  }
  setTimeout(refresh, 1000);
}

setTimeout(refresh, 500);
