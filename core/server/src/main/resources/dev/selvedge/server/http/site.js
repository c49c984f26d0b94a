// Every page works without this script. It adds search as you type, live progress, copy buttons, units and two keys.
"use strict";

const MAX_ADDRESS = 4000;

function revealCopyButtons() {
  if (navigator.clipboard) document.querySelectorAll("[data-copy]").forEach((button) => (button.hidden = false));
}

function parsePage(text) {
  return new DOMParser().parseFromString(text, "text/html");
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  await navigator.clipboard.writeText(target.previousElementSibling.textContent);
  target.textContent = "Copied";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

// A form's outcome is told once, so its id does not belong in a bookmark.
const here = new URL(location.href);
if (here.searchParams.has("done")) {
  here.searchParams.delete("done");
  history.replaceState(null, "", here);
}
document.querySelector("form[data-refilled]")?.closest("details")?.setAttribute("open", "");

const progress = document.getElementById("progress");
async function followProgress() {
  try {
    // The page that tells the outcome is for the browser to open, so no redirect is followed here.
    const response = await fetch(location.href, { redirect: "manual" });
    const latest = parsePage(await response.text()).getElementById("progress");
    if (!latest) return location.replace(location.href);
    progress.replaceChildren(...latest.childNodes);
  } catch {
    progress.textContent = "The server does not answer. Trying again.";
  }
  setTimeout(followProgress, 700);
}
if (progress) setTimeout(followProgress, 200);

const form = document.querySelector("form[data-live]");
if (form) {
  const box = form.elements.q;
  const results = document.getElementById("results");
  let pause, pending;
  box.setSelectionRange(box.value.length, box.value.length);

  function showProblem(...parts) {
    const notice = Object.assign(document.createElement("div"), { className: "notice bad", role: "alert" });
    notice.append(...parts);
    results.replaceChildren(notice);
  }

  async function search() {
    pending = new AbortController();
    const fields = [...new FormData(form)];
    const query = new URLSearchParams(fields.filter(([name, value]) => name !== "proof" && value)).toString();
    const address = form.action + (query && query.length <= MAX_ADDRESS ? `?${query}` : "");
    try {
      const body = new URLSearchParams([...fields, ["fragment", "1"]]);
      const response = await fetch(form.action, { method: "POST", body, signal: pending.signal });
      const text = await response.text();
      if (response.status === 401) {
        const href = `/sign-in?${new URLSearchParams({ next: address.slice(location.origin.length) })}`;
        const link = Object.assign(document.createElement("a"), { href, textContent: "Sign in again" });
        showProblem("You are signed out: the session has ended, or its key was revoked. ", link);
      } else if (!response.ok) {
        showProblem(parsePage(text).querySelector("main p")?.textContent ?? "The search failed. Press Enter to try again.");
      } else {
        results.innerHTML = text;
        history.replaceState(null, "", address);
        revealCopyButtons();
      }
    } catch (error) {
      if (error.name !== "AbortError") showProblem("The server does not answer. Press Enter to try again.");
    }
  }

  form.addEventListener("input", () => {
    clearTimeout(pause);
    pending?.abort();
    pause = setTimeout(search, 150);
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

// A condition's value is in the unit of its feature, whatever periods that is given.
function showUnit(target) {
  const unit = target.list && target.closest(".condition")?.querySelector(".unit");
  if (!unit) return;
  const family = (name) => name.replace(/(_\d+[mhd]?)+$/, "");
  const option = [...target.list.options].find((it) => family(it.value) === family(target.value));
  unit.textContent = option ? `(${option.dataset.unit})` : "";
}
document.addEventListener("input", ({ target }) => showUnit(target));
// A form that comes back with an error shows what was typed, in whichever row.
document.querySelectorAll("[data-refilled] .condition [list]").forEach((field) => {
  showUnit(field);
  if (field.value) field.closest("details")?.setAttribute("open", "");
});
