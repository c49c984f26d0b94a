"use strict";
// Everything is drawn from the minutes up to the playhead, scales included, so nothing gives the future away.
const byId = (id) => document.getElementById(id);
const replay = JSON.parse(byId("replay").textContent);
const minutes = replay.minutes;
// Longer bars stand side by side, so that nights and weekends take no room.
const places = new Map(minutes.map((minute, i) => [minute, i]));
const unit = replay.bar_minutes > 1 ? "bar" : "min";
const offsetOf = (minute) => replay.bar_minutes ? places.get(minute) - moment : (Date.parse(minute.time) - Date.parse(replay.at)) / 60000;
const moment = minutes.findIndex((minute) => minute.time === replay.at);
const reach = Math.max(-offsetOf(minutes[0]), offsetOf(minutes.at(-1)), 10);
const LEFT = 96;
let width = 0;
let playhead = moment;
let timer = null;

const clock = (time) => time.slice(0, 16).replace("T", " ");
const number = (value, digits = 4) =>
  typeof value !== "number" ? (value ?? "absent")
  : value.toLocaleString("en", { maximumSignificantDigits: digits, notation: Math.abs(value) >= 1e6 ? "compact" : "standard" });
const price = (value) => number(value, 8);
const percent = (fraction) => (fraction >= 0 ? "+" : "") + (100 * fraction).toFixed(2) + "%";
const step = () => (width - LEFT - 26) / (2 * reach);
const x = (offset) => LEFT + 4 + (offset + reach) * step();

function html(name, ...children) {
  const element = document.createElement(name);
  element.append(...children);
  return element;
}

function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.append(...children);
  return element;
}

const stroke = (d, colour, thickness, dashes = "none") =>
  svg("path", { d, fill: "none", stroke: `var(--${colour})`, "stroke-width": thickness, "stroke-dasharray": dashes });
const uprights = (seen, ends) => seen.map((it) => `M${x(offsetOf(it))} ${ends(it).join("V")}`).join("");
const barWidth = () => Math.max(1, step() * 0.7);

/** A path that breaks where a value is absent, or where `follows` says that it is another line. */
function curve(seen, valueOf, y, follows = () => true) {
  return seen.map((it, i) => {
    const joined = i > 0 && valueOf(seen[i - 1]) !== undefined && offsetOf(it) - offsetOf(seen[i - 1]) === 1 && follows(seen[i - 1], it);
    return valueOf(it) === undefined ? "" : `${joined ? "L" : "M"}${x(offsetOf(it))} ${y(valueOf(it))}`;
  }).join("");
}

function chart(title, note, height, values, seen, draw, format = number) {
  const heading = html("h2", title + " ", html("span", note));
  if (!values.length) return [heading, html("p", "Absent so far.")];
  const top = Math.max(...values);
  const bottom = Math.min(...values);
  const y = (value) => 8 + height * (top === bottom ? 0.5 : (top - value) / (top - bottom));
  const plot = svg("svg", { viewBox: `0 0 ${width} ${height + 34}`, role: "img", "aria-label": title });
  plot.append(svg("path", {
    d: uprights(seen.filter((it) => it.holds), () => [0, height + 16]),
    stroke: "var(--mark)", "stroke-opacity": 0.18, "stroke-width": step(),
  }));
  for (const value of new Set([top, (top + bottom) / 2, bottom])) {
    plot.append(stroke(`M${LEFT} ${y(value)}H${width}`, "rule", 1), svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, format(value)));
  }
  const every = [5, 15, 30, 60, 120, 240, 480, 720, 1440].find((it) => it * step() > 60) ?? 1440;
  for (let offset = -Math.floor(reach / every) * every; offset <= reach; offset += every) {
    const time = replay.bar_minutes ? minutes[moment + offset]?.time : new Date(Date.parse(replay.at) + offset * 60000).toISOString();
    if (!time) continue;
    plot.append(svg("text", { x: x(offset), y: height + 30, "text-anchor": "middle" }, unit === "bar" ? time.slice(replay.bar_minutes < 1440 ? 5 : 2, 10) : time.slice(11, 16)));
  }
  plot.append(stroke(`M${x(0)} 0V${height + 16}`, "mark", 1), ...draw(y));
  return [heading, plot];
}

function priceChart(seen) {
  const prices = seen.flatMap((it) => it.candle);
  const span = Math.max(...prices) - Math.min(...prices);
  const lines = [...new Set(seen.flatMap((it) => Object.keys(it.lines)))];
  const near = Object.values(seen.at(-1).lines).filter((it) => Math.abs(it - seen.at(-1).candle[3]) < 2 * span);
  return chart("Price", lines.map((it) => "dashed: " + it).join(", "), 280, [...prices, ...near], seen, (y) => [
    ...["up", "down"].flatMap((way) => {
      const own = seen.filter((it) => (it.candle[3] >= it.candle[0]) === (way === "up"));
      return [
        stroke(uprights(own, (it) => [y(it.candle[1]), y(it.candle[2])]), way, Math.min(1, barWidth() / 2)),
        stroke(uprights(own, (it) => [y(it.candle[0]), y(it.candle[3]) + 0.5]), way, barWidth()),
      ];
    }),
    ...lines.map((name) => stroke(
      curve(seen, (it) => it.lines[name], y, (a, b) => Math.abs(y(a.lines[name]) - y(b.lines[name])) < 2), "line", 1.5, "5 3")),
  ], (value) => number(value, 6));
}

/** Bars of a whole, with the part that went up drawn over the rest. */
function splitChart(title, note, seen, wholeOf, upOf) {
  if (!minutes.some((it) => wholeOf(it) !== undefined)) return [];
  const own = seen.filter((it) => wholeOf(it) !== undefined);
  const split = own.filter((it) => upOf(it) !== undefined);
  return chart(title, split.length ? note : "", 56, [0, ...own.map(wholeOf)], seen, (y) => [
    stroke(uprights(own, (it) => [y(0), y(wholeOf(it))]), split.length ? "down" : "faint", barWidth()),
    stroke(uprights(split, (it) => [y(0), y(upOf(it))]), "up", barWidth()),
  ]);
}

function trackChart(track, seen) {
  const valueOf = (it) => it.features[track.id];
  const values = seen.map(valueOf).filter((it) => it !== undefined);
  return chart(track.id.replace("feature.", ""), track.description, 64, values.length ? [...values, ...track.thresholds] : [], seen, (y) => [
    ...track.thresholds.map((it) => stroke(`M${LEFT} ${y(it)}H${width}`, "mark", 1, "4 3")),
    stroke(curve(seen, valueOf, y), "line", 1.5),
  ]);
}

const table = (title, rows) =>
  rows.length ? [html("h2", title), html("table", ...rows.map(([name, value]) => html("tr", html("th", name), html("td", value))))] : [];

function book({ depth, recorded }) {
  const side = (name, sign) => replay.bands.filter((band) => depth?.[name][band] !== undefined)
    .map((band) => [`${name === "asks" ? "Asks" : "Bids"} to ${sign}${band}%`, "$" + number(depth[name][band]), depth[name][band], name]);
  const rows = [
    ...side("asks", "+").reverse(),
    ...(recorded.bid ? [["Best ask", price(recorded.ask)], ["Best bid", price(recorded.bid)]] : []),
    ...side("bids", "\u2212"),
  ];
  const shown = table("Order book", rows);
  const most = Math.max(...rows.map((row) => row[2] ?? 0));
  rows.forEach(([, , usd, name], i) => {
    if (usd) shown[1].children[i].style.background = `linear-gradient(to left, ${name === "asks" ? "#d9534f44" : "#3d997044"} ${100 * usd / most}%, transparent 0)`;
  });
  return shown;
}

function readings(now) {
  const since = minutes.slice(moment + 1, playhead + 1);
  const change = (value) => percent(value / minutes[moment].candle[3] - 1);
  const offset = offsetOf(now);
  return [
    ...table(clock(now.time) + " UTC", [
      [unit === "bar" ? "Bar" : "Minute", offset === 0 ? "the moment" : `${Math.abs(offset)} ${offset > 0 ? "after" : "before"}`],
      ...(replay.condition ? [["Condition", now.holds ? "holds" : "does not hold"]] : []),
      ...["Open", "High", "Low", "Close"].map((name, i) => [name, price(now.candle[i])]),
    ]),
    ...table("Since the moment", !since.length ? [] : [
      ["Return", change(now.candle[3])],
      ["Highest", change(Math.max(...since.map((it) => it.candle[1])))],
      ["Lowest", change(Math.min(...since.map((it) => it.candle[2])))],
    ]),
    ...table("Features", replay.tracks.map((it) => [it.id.replace("feature.", ""), number(now.features[it.id])])),
    ...book(now),
  ];
}

function show(index) {
  playhead = Math.max(0, Math.min(minutes.length - 1, index));
  width = Math.max(320, byId("charts").clientWidth);
  const seen = minutes.slice(0, playhead + 1);
  const liquidated = ({ recorded }) => recorded.long_liquidated_usd === undefined ? undefined : recorded.long_liquidated_usd + recorded.short_liquidated_usd;
  byId("position").value = playhead;
  byId("charts").replaceChildren(
    ...priceChart(seen),
    ...splitChart("Volume", "green: takers bought", seen, (it) => it.recorded.volume, (it) => it.recorded.taker_buy_volume),
    ...splitChart("Liquidations", "dollars; green: shorts", seen, liquidated, (it) => it.recorded.short_liquidated_usd),
    ...replay.tracks.filter((it) => !it.is_label).flatMap((it) => trackChart(it, seen)));
  byId("readings").replaceChildren(...readings(minutes[playhead]));
  if (playhead === minutes.length - 1) play(false);
}

function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => show(playhead + 1), 1000 / byId("speed").value) : null;
  byId("play").textContent = on ? "Pause" : "Play";
}

function seek(index) {
  play(false);
  show(index);
}

function toggle() {
  if (timer === null && playhead === minutes.length - 1) show(0);
  play(timer === null);
}

document.title = byId("title").textContent = `${replay.symbol} at ${clock(replay.at)} UTC`;
byId("condition").textContent = (replay.condition ? `Shaded: ${replay.condition}. ` : "") + "What followed stays hidden until you play it.";
byId("synthetic").hidden = !replay.symbol.startsWith("synthetic");
byId("source").textContent = `One moment is an example, never evidence. Minutes are labelled by their end. Revision ${replay.dataset_revision}.`;
document.querySelectorAll("#back, #forward, option").forEach((it) => (it.textContent = it.textContent.replace("min", unit)));
byId("position").max = minutes.length - 1;
byId("position").oninput = (event) => seek(Number(event.target.value));
byId("start").onclick = () => seek(0);
byId("back").onclick = () => seek(playhead - 1);
byId("forward").onclick = () => seek(playhead + 1);
byId("moment").onclick = () => seek(moment);
byId("play").onclick = toggle;
byId("speed").onchange = () => play(timer !== null);
addEventListener("resize", () => show(playhead));
addEventListener("keydown", (event) => {
  const action = { ArrowLeft: () => seek(playhead - 1), ArrowRight: () => seek(playhead + 1), Home: () => seek(0), " ": toggle }[event.key];
  const isTaken = event.target.matches?.(event.key === " " ? "button, select" : "input, select");
  if (action && !isTaken && !event.altKey && !event.metaKey) {
    event.preventDefault();
    action();
  }
});
show(moment);
