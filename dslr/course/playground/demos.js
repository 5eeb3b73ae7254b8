// Swaps in the frames that Python has drawn. A #bench= URL sets the controls of its demo, so one URL
// always gives the same figures there. Any other link leaves the controls as they are.
{
const PLAYBACK_INTERVAL_MS = 160;

const selectAll = selector => [...document.querySelectorAll(selector)];
const inputs = new Map(selectAll('.demo .controls [name]').map(input => [input.name, input]));
// For each control, the text of each of its values.
const labels = new Map(
  [...inputs].map(([name, input]) => [name, JSON.parse(input.closest('label').dataset.labels)]));
const layers = selectAll('.demo [data-layer]').map(element => {
  const {controlNames, cumulative, frames} = JSON.parse(element.dataset.layer);
  element.dataset.layer = '';  // frees the JSON text
  // A control with only one value has no input.
  return {element, cumulative, frames, controlNames: controlNames.filter(name => inputs.has(name))};
});

const getIndexProperty = input => input.type == 'range' ? 'value' : 'selectedIndex';
const getIndex = name => Number(inputs.get(name)[getIndexProperty(inputs.get(name))]);
const getLabel = name => labels.get(name)[getIndex(name)];
const defaultIndices = new Map([...inputs.keys()].map(name => [name, getIndex(name)]));
let playbackTimer;

// Updates the label of a control, and every layer that depends on the control.
function redraw(name) {
  const input = inputs.get(name);
  input.closest('label').querySelector('b').textContent = getLabel(name);
  input.setAttribute('aria-valuetext', getLabel(name));
  for (const {element, controlNames, cumulative, frames} of layers) {
    if (!controlNames.includes(name)) continue;
    // The frames are in row-major order: the last control varies fastest.
    const frameIndex = controlNames.reduce(
      (index, controlName) => index * labels.get(controlName).length + getIndex(controlName), 0);
    const firstIndex = cumulative ? frameIndex - getIndex(controlNames.at(-1)) : frameIndex;
    element.innerHTML = frames.slice(firstIndex, frameIndex + 1).join('');
  }
}

function setIndex(name, index) {
  const input = inputs.get(name);
  input[getIndexProperty(input)] = index;
  redraw(name);
}

// Returns the index for a value in the URL: an exact match, the nearest number, or the default.
function findNearestIndex(name, value) {
  if (labels.get(name).includes(value)) return labels.get(name).indexOf(value);
  const numbers = labels.get(name).map(Number);
  const distances = numbers.map(number => Math.abs(number - parseFloat(value)));
  if (distances.some(isNaN)) return defaultIndices.get(name);
  if (parseFloat(value) > numbers.at(-1)) return numbers.length - 1;
  return distances.indexOf(Math.min(...distances));
}

// Returns the query string of every control whose value is not its default.
function serializeSettings() {
  const changedNames = [...inputs.keys()].filter(name => getIndex(name) != defaultIndices.get(name));
  return String(new URLSearchParams(changedNames.map(name => [name, getLabel(name)])));
}

const formatFragment = demoId => [`#bench=${demoId}`, serializeSettings()].filter(Boolean).join('&');

// Stores the settings in the current history entry, for Back and for a reload.
function replaceHistoryEntry(url) {
  const state = {...history.state, settings: serializeSettings()};
  try { history.replaceState(state, '', url); } catch {}  // a sandboxed iframe forbids it
}

function saveStateToUrl(changedName) {
  const fragment = formatFragment(inputs.get(changedName).closest('.demo').id);
  if (location.hash != fragment) replaceHistoryEntry(fragment);
}

function seekTo(name, index) {
  setIndex(name, index);
  saveStateToUrl(name);
}

function pausePlayback() {
  clearInterval(playbackTimer);
  selectAll('.demo [data-action=Play]').forEach(button => button.textContent = 'Play');
}

function startPlayback(button, name) {
  const lastIndex = labels.get(name).length - 1;
  button.textContent = 'Pause';
  if (getIndex(name) == lastIndex) seekTo(name, 0);
  playbackTimer = setInterval(
    () => getIndex(name) == lastIndex ? pausePlayback() : seekTo(name, getIndex(name) + 1),
    PLAYBACK_INTERVAL_MS);
}

function handlePlayerButton(button) {
  const name = button.parentElement.dataset.control;
  const action = button.textContent;
  pausePlayback();
  if (action == 'Rewind') seekTo(name, 0);
  if (action == 'Back') seekTo(name, getIndex(name) - 1);
  if (action == 'Step') seekTo(name, getIndex(name) + 1);
  if (action == 'Play') startPlayback(button, name);
}

// Scrolls by the minimum distance that shows the controls and the first figure of `demo`.
function scrollControlsIntoView(demo) {
  for (const selector of ['.controls', 'figure svg']) {
    demo.querySelector(selector).scrollIntoView({block: 'nearest', behavior: 'instant'});
  }
}

// Sets each control in `names` to its value in `parameters`, or to its default if it has none.
function applySettings(names, parameters) {
  for (const name of names) setIndex(name, findNearestIndex(name, parameters.get(name)));
}

function loadStateFromUrl() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const demo = selectAll('.demo').find(({id}) => id == parameters.get('bench'));
  const isSetByUrl = name => parameters.has(name) || demo?.contains(inputs.get(name));
  applySettings([...inputs.keys()].filter(isSetByUrl), parameters);
  if (demo) {
    demo.scrollIntoView({behavior: 'instant'});
    demo.focus({preventScroll: true});  // so that Tab moves to its controls
    scrollControlsIntoView(demo);
  }
  replaceHistoryEntry(location.href);
}

// A visited entry (Back or a reload) has its own settings, and navigation.js restores its position.
function handleNavigation() {
  pausePlayback();
  if (history.state?.settings === undefined) loadStateFromUrl();
  else applySettings(inputs.keys(), new URLSearchParams(history.state.settings));
}

for (const form of selectAll('.demo .controls')) {
  form.addEventListener('input', ({target}) => {
    redraw(target.name);
    // A drag is saved when it ends, because browsers rate-limit history.replaceState.
    if (!target.matches(':active')) saveStateToUrl(target.name);
  });
  // Taking hold of a player's slider, by pointer or by key, pauses it. Other controls do not.
  for (const type of ['pointerdown', 'input']) {
    form.querySelector('.player input')?.addEventListener(type, pausePlayback);
  }
  form.addEventListener('change', ({target}) => saveStateToUrl(target.name));
  form.addEventListener('submit', event => event.preventDefault());
  form.addEventListener('click', ({target}) => target.dataset.action && handlePlayerButton(target));
  form.addEventListener('focusin', ({target}) => {
    // Keyboard focus only: the page must not scroll during a touch or a click.
    if (target.matches(':focus-visible:not(:active)')) scrollControlsIntoView(form.closest('.demo'));
  });
}
addEventListener('popstate', handleNavigation);
// The playground's list of demos leads to each one as the reader left it.
for (const link of selectAll('nav a[href^="#bench="]')) {
  const demoId = new URLSearchParams(link.hash.slice(1)).get('bench');
  link.addEventListener('click', () => link.hash = formatFragment(demoId));
}
addEventListener('click', ({target}) => {
  // A link to the current URL may not fire popstate.
  if (target.closest('a')?.href == location.href) loadStateFromUrl();
});
for (const name of inputs.keys()) redraw(name);
handleNavigation();
}
