// Reloads the overview when the server has pulled new work or a stage has moved on.
{
  const { pulse, stamp } = document.currentScript.dataset;
  setInterval(async () => {
    if (document.hidden) return;
    const response = await fetch(pulse).catch(() => null); // the site may be restarting
    if (response?.ok && !response.redirected && (await response.json()).stamp !== stamp) location.reload();
  }, 5000);
}
