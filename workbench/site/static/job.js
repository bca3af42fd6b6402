// Keeps a running job's progress fresh, and reloads the page when the job ends. Each panel loads its own copy.
{
  const panel = [...document.querySelectorAll("[data-job]")].at(-1);

  const refresh = async () => {
    try {
      const response = await fetch(panel.dataset.job);
      const job = response.ok && !response.redirected ? await response.json() : { active: false };
      if (!job.active) return location.reload();
      panel.innerHTML = job.html;
    } catch {
      // The site may be restarting; the job runs on without it.
    }
    setTimeout(refresh, 1000);
  };

  setTimeout(refresh, 500);
}
