// The page shows what the server says, and sends back what the person does. Users' text is only
// ever set as textContent.

const POLL_MS = 700;
const NUMBER_KEYS = 9;
const $ = (id) => document.getElementById(id);
const percent = (share, round = Math.round) => `${round(100 * share)}%`;

let state = null;
let view = "label";
// The row on screen stays as it is until it is answered, whatever the model learns meanwhile.
const current = { label: null, check: null };
const done = []; // What can be undone.
const outbox = []; // Not yet on disk, oldest first.
let choices = [];
let highlighted = 0;
let refusal = null;
let outage = null;

function element(tag, text = "", ...children) {
  const made = document.createElement(tag);
  made.textContent = text;
  made.append(...children);
  return made;
}

// Writing the same text again would end a selection, and make a screen reader repeat it.
function setText(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

const shown = new Map();
function whenChanged(name, value, draw) {
  const key = JSON.stringify(value);
  if (shown.get(name) !== key) draw();
  shown.set(name, key);
}

// Talking to the server

async function ask(path, body) {
  const posting = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(path, body && { ...posting, body: JSON.stringify(body) });
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw Object.assign(new Error(reply.error ?? ""), { status: response.status });
  if (!state || reply.revision >= state.revision) state = reply;
  return reply;
}

function outageText(error) {
  if (error.status === 503) return `${error.message} Trying again.`;
  const unsaved = outbox.length ? ` Not saved: your last ${outbox.length}.` : " Every answer is saved.";
  return `The review has stopped.${unsaved} Start it again, and open the address that it prints.`;
}

async function poll() {
  try {
    await ask("state");
    if (!outbox.length) outage = null;
  } catch (error) {
    outage = outageText(error);
  }
  draw();
  setTimeout(poll, POLL_MS);
}

async function send(answer) {
  outbox.push(answer);
  if (outbox.length > 1) return;
  while (outbox.length) {
    const { step, ...body } = outbox[0];
    try {
      const { saved } = await ask("answer", body.undoes ? { ...body, before: step.label } : body);
      if (!body.undoes) step.label = saved ?? step.before;
    } catch (error) {
      if (![400, 409].includes(error.status)) {
        outage = outageText(error);
        draw();
        await new Promise((resume) => setTimeout(resume, POLL_MS));
        continue;
      }
      refusal = error.message;
      if (done.includes(step)) done.splice(done.indexOf(step), 1);
      if (error.status === 400 && !body.undoes) current[step.view] = step.item;
    }
    outbox.shift();
    outage = null;
    draw();
  }
}

async function start(path) {
  await ask(path, {}).catch((error) => (outage = outageText(error)));
  draw();
}

// What the person can do

function answer(label) {
  const item = current[view];
  if (!item || outage) return;
  const before = item.given ?? null;
  const step = { view, item, before, label: label ?? before, isSkip: label === null };
  done.push(step);
  current[view] = refusal = null;
  send({
    step, row: item.row, label, before,
    is_random: item.is_random ?? null, is_skip: step.isSkip, is_check: view === "check",
  });
  endSearch();
}

function undo() {
  // After a reload, the server still knows the latest answer.
  const latest = !outbox.length && state.latest;
  const step = done.pop() ?? (latest && { view: "label", item: latest, before: null, label: latest.answer });
  if (!step) return;
  view = step.view;
  current[view] = step.item;
  refusal = null;
  send({ step, undoes: true, row: step.item.row, label: step.before, is_check: view === "check" });
  endSearch();
}

function show(name) {
  const isFinished = !current.check && !state.auditing;
  view = name;
  if (name === "check" && isFinished) start("audit");
  endSearch();
}

function write() {
  if (!outbox.length) start("write");
  else setTimeout(write, 50);
}

function endSearch() {
  $("search").value = "";
  $("search").blur();
  highlighted = 0;
  draw();
}

// Drawing

function nextItem() {
  const queue = view === "label" ? state.queue : state.auditing ? [] : state.suspects?.queue ?? [];
  return queue.find((item) => !outbox.some((sent) => sent.row === item.row)) ?? null;
}

function rankedClasses(item) {
  const first = view === "check" ? [item.given, item.suggested] : [];
  const guessed = item.guesses.filter(() => view === "label");
  const unsaved = outbox.map((sent) => sent.label).filter(Boolean);
  const names = [...first, ...guessed.map((one) => one.name), ...state.classes.map((one) => one.name), ...unsaved];
  return [...new Set(names)].map((name) => ({
    name,
    share: guessed.find((one) => one.name === name)?.probability,
    note: ["keep", "suggested"][first.indexOf(name)],
  }));
}

function matching(classes, typed) {
  const wanted = typed.toLowerCase();
  const rank = ({ name }) => (name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2);
  const found = classes
    .filter(({ name }) => wanted.split(/\s+/).every((word) => name.toLowerCase().includes(word)))
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, NUMBER_KEYS - 1);
  return found.some((one) => !rank(one)) ? found : [...found, { name: typed, note: "new class" }];
}

function drawChoices(item) {
  const typed = $("search").value.trim();
  const classes = item ? rankedClasses(item) : [];
  choices = item && typed ? matching(classes, typed) : classes.slice(0, NUMBER_KEYS);
  highlighted = Math.max(0, Math.min(highlighted, choices.length - 1));
  whenChanged("choices", [choices, typed, highlighted], () =>
    $("choices").replaceChildren(...choices.map(({ name, share, note }, place) => {
      const isNext = Boolean(typed) && place === highlighted;
      const key = typed ? (isNext ? [element("kbd", "↵")] : []) : [element("kbd", place + 1)];
      const remark = element("small", note ?? (share === undefined ? "" : percent(share)));
      const button = element("button", "", ...key, element("b", name), remark);
      button.style.setProperty("--share", percent(share ?? 0));
      button.classList.toggle("active", isNext);
      button.onclick = () => answer(name);
      return button;
    })));
}

function drawRow(item) {
  setText("row-number", `Row ${(item.row + 1).toLocaleString()}`);
  setText("why", view === "check"
    ? `Labelled “${item.given}”, which ${item.is_flagged ? "is probably" : "may be"} wrong`
    : item.is_random ? "Drawn at random, to measure accuracy"
    : item.guesses.length ? "The model needs this one" : "Unlike the rows labelled so far");
  whenChanged("row", item.cells, () => {
    const isProse = (cell) => cell.is_text || cell.value.length > 60;
    $("texts").replaceChildren(...item.cells.filter(isProse).flatMap(({ name, value }) => {
      const text = element("p", value);
      text.dir = "auto";
      text.classList.toggle("long", value.length > 280);
      return [element("h3", name), text];
    }));
    $("values").replaceChildren(...item.cells.filter((cell) => !isProse(cell)).map(
      ({ name, value }) => element("div", "", element("dt", name), element("dd", value))));
    $("cells").scrollTop = 0;
  });
}

function emptyText() {
  if (outbox.length) return "Saving…";
  if (view === "label") return "Every row is labelled or skipped.";
  return state.auditing || !state.suspects ? "Looking for labels that may be wrong…" : "No doubtful label is left to check.";
}

function drawCurve({ history }) {
  $("curve").toggleAttribute("hidden", history.length < 2);
  if (history.length < 2) return;
  const [from, to] = [history[0].labels, history.at(-1).labels];
  const floor = Math.min(0.9, ...history.map((step) => step.low));
  const points = (key) => history.map((step) =>
    `${(240 * (step.labels - from)) / (to - from)},${(56 * (1 - step[key])) / (1 - floor)}`);
  $("band").setAttribute("d", `M${[...points("low"), ...points("high").reverse()].join("L")}Z`);
  $("line").setAttribute("d", `M${points("estimate").join("L")}`);
  setText("curve-from", `${percent(history[0].estimate)} at ${from} labels`);
  setText("curve-to", `${to} labels`);
}

function drawProgress({ accuracy, advice, classes, answered, skipped, rows, writing, training }) {
  $("training").hidden = !training;
  setText("accuracy", accuracy ? percent(accuracy.estimate) : "–");
  const interval = accuracy
    && `Of the labels that the model would fill in. Probably ${percent(accuracy.low, Math.floor)} to ${percent(accuracy.high, Math.ceil)}.`;
  setText("interval", [interval, ...advice].filter(Boolean).join(" ") || "It appears once enough rows have a label.");
  drawCurve(state);
  const total = classes.reduce((sum, one) => sum + one.count, 0);
  const skips = skipped ? `, and ${skipped} skipped` : "";
  setText("totals", `${total.toLocaleString()} of ${rows.toLocaleString()} rows: ${answered.toLocaleString()} from this review${skips}.`);
  const most = Math.max(1, ...classes.map((one) => one.count));
  whenChanged("counts", classes, () => $("counts").replaceChildren(...classes.map(({ name, count }) => {
    const line = element("li", "", element("span", name), element("span", count.toLocaleString()));
    line.style.setProperty("--share", percent(count / most));
    return line;
  })));
  $("write").disabled = writing.running;
  $("written").classList.toggle("failed", writing.failed);
  setText("written", writing.running ? "Writing…" : writing.message ?? `As ${state.out}. Your answers are in ${state.answers_file}.`);
}

function draw() {
  const alerts = [outage, refusal, ...(state?.warnings ?? [])].filter(Boolean);
  whenChanged("alerts", alerts, () => $("alerts").replaceChildren(...alerts.map((text) => element("p", text))));
  if (!state) return;
  document.title = `${state.source} · Review`;
  setText("source", `${state.source} · ${state.target}`);
  setText("saving", outbox.length ? "Saving…" : "All saved");
  for (const name of Object.keys(current)) $(`view-${name}`).setAttribute("aria-pressed", name === view);
  const item = (current[view] ??= nextItem());
  $("card").hidden = !item;
  $("empty").hidden = Boolean(item);
  $("skip").disabled = $("search").disabled = !item;
  $("undo").disabled = !done.length && !state.latest;
  if (item) drawRow(item);
  else setText("empty", emptyText());
  drawChoices(item);
  const last = done.at(-1);
  setText("last", last ? `Row ${last.item.row + 1}: ${last.isSkip ? "skipped" : last.label}`
    : state.classes.length ? "" : "There are no classes yet. Press /, type the first one's name, and press Enter.");
  drawProgress(state);
}

// Keys and buttons

const scroll = (pixels) => () => $("cells").scrollBy(0, pixels);
const KEYS = {
  s: () => answer(null), u: undo, w: write, l: () => show("label"), c: () => show("check"),
  "/": () => $("search").focus(), arrowdown: scroll(80), arrowup: scroll(-80),
};

document.addEventListener("keydown", (event) => {
  if (!state || event.target === $("search") || event.altKey) return;
  // On some keyboards the digits need Shift.
  const digit = /^[1-9]$/.test(event.key) ? event.key : event.key !== "/" && event.code.match(/^Digit([1-9])$/)?.[1];
  const key = event.key.toLowerCase();
  const action = event.ctrlKey || event.metaKey ? key === "z" && undo
    : digit ? () => choices[digit - 1] && answer(choices[digit - 1].name) : KEYS[key];
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("arrow")) action(); // A key that is held must not label a run of rows.
});

$("search").addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (move) highlighted += move;
  else if (event.key === "Escape") endSearch();
  else if (event.key === "Enter" && $("search").value.trim()) answer(choices[highlighted].name);
  else return;
  event.preventDefault();
  draw();
});
$("search").oninput = () => {
  highlighted = 0;
  draw();
};
$("skip").onclick = KEYS.s;
$("undo").onclick = undo;
$("write").onclick = write;
$("view-label").onclick = KEYS.l;
$("view-check").onclick = KEYS.c;
window.addEventListener("beforeunload", (event) => outbox.length && event.preventDefault());
poll();
