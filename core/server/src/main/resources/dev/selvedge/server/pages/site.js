// Every page works without this script. It adds search as you type, copy buttons and two keys.
"use strict";

function revealCopyButtons() {
  if (navigator.clipboard) document.querySelectorAll("[data-copy]").forEach((button) => (button.hidden = false));
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

const form = document.querySelector("form[data-live]");
if (form) {
  const box = form.elements.q;
  const results = document.getElementById("results");
  let pause, pending;
  box.setSelectionRange(box.value.length, box.value.length);

  box.addEventListener("input", () => {
    clearTimeout(pause);
    pending?.abort();
    pause = setTimeout(async () => {
      pending = new AbortController();
      const address = `${form.action}?${new URLSearchParams({ q: box.value })}`;
      try {
        const response = await fetch(`${address}&fragment=1`, { signal: pending.signal });
        if (!response.ok) throw new Error(`the server answered ${response.status}`);
        results.innerHTML = await response.text();
        history.replaceState(null, "", address);
        revealCopyButtons();
      } catch (error) {
        if (error.name !== "AbortError") results.textContent = `Could not search (${error.message}). Press Enter to try again.`;
      }
    }, 150);
  });

  document.addEventListener("keydown", (event) => {
    const stops = [box, ...results.querySelectorAll("h2 a")];
    const at = stops.indexOf(document.activeElement);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const next = event.key === "/" && at !== 0 ? box : step && at >= 0 && stops[at + step];
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });
}

revealCopyButtons();
