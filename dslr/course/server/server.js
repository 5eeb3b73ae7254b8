// Turns each example of the course page into an editor, and adds one for each exercise.
// Everything that the server returns is inserted as text, or in a sandboxed frame.
const course = JSON.parse(document.getElementById('course-data').textContent);
const INDENT = '    ';
const LIBRARY_ERROR = /ModuleNotFoundError: No module named '(numpy|pandas|sklearn|statsmodels|scipy)'/;

const getFileName = path => path.split(/[\\/]/).pop();

function createElement(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), {className});
  element.append(...children);
  return element;
}

function createButton(label, handleClick) {
  const button = createElement('button', label.toLowerCase().replace(/\W+/g, '-'), label);
  button.addEventListener('click', handleClick);
  return button;
}

// A chart's buttons need its script, so it gets a sandboxed frame, which cannot read the token.
// A srcdoc frame could: it inherits this page's address as its base URL.
function createChart([path, svg]) {
  const html = `<!DOCTYPE html><meta charset="utf-8"><style>:root { color-scheme: light dark }
    body { margin: 0 } body > svg { display: block; margin: auto; max-width: 100%; height: auto }</style>${svg}
    <script>new ResizeObserver(() => parent.postMessage(document.body.offsetHeight, '*')).observe(document.body)<\/script>`;
  const frame = Object.assign(createElement('iframe', ''), {
    title: `Chart ${getFileName(path)}`, sandbox: 'allow-scripts', referrerPolicy: 'no-referrer',
    height: svg.match(/<svg[^>]* height="([\d.]+)/)?.[1] ?? '',  // until the frame reports its own
    src: URL.createObjectURL(new Blob([html], {type: 'text/html'})),
  });
  frame.addEventListener('load', () => URL.revokeObjectURL(frame.src));
  return frame;
}

addEventListener('message', ({source, data: height}) => {
  const frame = [...document.querySelectorAll('.cell iframe')].find(each => each.contentWindow == source);
  if (frame && Number.isFinite(height)) frame.style.height = `${height + 1}px`;
});

async function postAction(action, parameters = {}) {
  const response = await fetch(`/${action}${location.search}`, {method: 'POST', body: JSON.stringify(parameters)})
    .catch(() => {
      throw new Error('The server has stopped. Your text is kept in this browser. ' +
        'Run dslr learn --serve again, and open the address that it prints.');
    });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Drafts are kept per workbook, since one port may serve several directories in turn.
function loadDraft(key) {
  try { return JSON.parse(localStorage.getItem(`${course.workbookPath} ${key}`)) ?? {}; } catch { return {}; }
}

function storeDraft(key, draft) {
  try {
    localStorage.setItem(`${course.workbookPath} ${key}`, JSON.stringify(draft));
  } catch {  // storage is disabled or full, so the browser must ask before it discards the text
    onbeforeunload = event => event.preventDefault();
  }
}

// Runs are queued here, so that Stop reaches the run of the cell that shows it.
let runQueue = Promise.resolve();

/** An editor, a toolbar and an output area. A subclass defines `execute` and `handleEdit`. */
class Cell {
  constructor(kind, label, runLabel) {
    this.textarea = Object.assign(createElement('textarea', ''), {spellcheck: false, autocapitalize: 'off'});
    this.textarea.setAttribute('autocorrect', 'off');
    this.textarea.setAttribute('aria-label', `${label}. Ctrl-Enter runs it. Escape leaves the editor.`);
    this.textarea.addEventListener('input', () => { this.renderLines(); this.handleEdit(); });
    this.textarea.addEventListener('keydown', event => this.handleKey(event));
    // Tab indents once the editor is clicked or typed in. A reader who tabs into it can tab out.
    for (const type of ['pointerdown', 'input', 'blur']) this.textarea.addEventListener(type, () => this.capturesTab = type != 'blur');
    this.mirror = createElement('div', 'mirror');
    this.mirror.setAttribute('aria-hidden', 'true');
    this.runButton = createButton(runLabel, () => this.run());
    this.stopButton = createButton('Stop', () => postAction('stop').catch(() => {}));
    this.stopButton.hidden = true;
    this.state = createElement('span', 'cell-state');
    const keys = createElement('span', 'cell-keys', 'Ctrl-Enter runs · Esc leaves');
    this.toolbar = createElement('div', 'cell-toolbar', this.runButton, this.stopButton, this.state, keys);
    this.output = createElement('div', 'cell-output');
    this.output.setAttribute('aria-live', 'polite');
    const editor = createElement('div', 'editor', this.mirror, this.textarea);
    this.element = createElement('div', `cell ${kind}`, editor, this.toolbar, this.output);
    this.firstLineNumber = 1;
  }

  get source() { return this.textarea.value; }

  set source(text) {
    if (text != this.source) this.textarea.value = text;
    this.renderLines();
  }

  renderLines() {
    this.mirror.replaceChildren(...this.source.split('\n').map((text, index) => {
      const line = createElement('div', '', text);
      line.dataset.number = this.firstLineNumber + index;
      return line;
    }));
  }

  /** Mark the first of `lineNumbers` that is in this editor. */
  markLine(lineNumbers) {
    lineNumbers.map(number => this.mirror.children[number - this.firstLineNumber]).find(Boolean)?.classList.add('marked');
  }

  handleKey(event) {
    if (event.isComposing || event.altKey) return;
    const hasControl = event.ctrlKey || event.metaKey;
    const {selectionStart: start, selectionEnd: end} = this.textarea;
    const lineStart = this.source.slice(0, start).lastIndexOf('\n') + 1;
    const prefix = this.source.slice(lineStart, start);
    if (event.key == 'Escape') {
      this.runButton.focus();
    } else if (event.key == 'Enter' && hasControl) {
      this.run();
    } else if (event.key == 'Enter') {
      this.replaceRange(start, end, '\n' + prefix.match(/^\s*/)[0] + (/:\s*$/.test(prefix) ? INDENT : ''));
    } else if (event.key == 'Backspace' && start == end && /^( {4})+$/.test(prefix)) {
      this.replaceRange(start - INDENT.length, end, '');
    } else if (event.key == 'Tab' && !hasControl && this.capturesTab) {
      if (start == end && !event.shiftKey) this.replaceRange(start, end, INDENT);
      else this.shiftLines(lineStart, event.shiftKey);
    } else {
      this.capturesTab ||= !['Tab', 'Shift'].includes(event.key);
      return;
    }
    event.preventDefault();
  }

  shiftLines(start, isDedent) {
    const {selectionStart, selectionEnd} = this.textarea;
    const end = `${this.source}\n`.indexOf('\n', Math.max(selectionStart, selectionEnd - 1));
    const lines = this.source.slice(start, end);
    const shifted = isDedent ? lines.replace(/^ {1,4}/gm, '') : lines.replace(/^(?=.)/gm, INDENT);
    if (shifted == lines) return;
    this.replaceRange(start, end, shifted);
    const cursor = Math.max(start, selectionStart + shifted.length - lines.length);
    this.textarea.setSelectionRange(...selectionStart == selectionEnd ? [cursor, cursor] : [start, start + shifted.length]);
  }

  replaceRange(start, end, text) {
    this.textarea.focus();
    this.textarea.setSelectionRange(start, end);
    document.execCommand(text ? 'insertText' : 'delete', false, text);  // unlike setRangeText, it can be undone
  }

  run(...parameters) {
    if (this.element.ariaBusy == 'true') return;
    this.element.ariaBusy = 'true';
    this.state.textContent = 'Waiting for another run…';
    runQueue = runQueue.then(async () => {
      this.state.textContent = 'Running…';
      this.stopButton.hidden = false;
      this.renderLines();
      try {
        await this.execute(...parameters);
      } catch (error) {
        this.output.replaceChildren(createElement('p', 'failed', error.message));
      }
      if (document.activeElement == this.stopButton) this.runButton.focus();
      this.stopButton.hidden = true;
      this.state.textContent = '';
      this.element.ariaBusy = 'false';
    });
  }
}

// ---- Examples

// The examples that share global variables in the worker: one lesson, read from the top down.
let session = {};

class Example extends Cell {
  constructor(listing, earlierExamples) {
    super('example', 'Example', 'Run');
    const prompt = listing.querySelector('.prompt')?.textContent ?? '';
    this.isShell = prompt.startsWith('$');
    this.isScript = !prompt;  // a library example, which is complete in itself
    this.earlierExamples = earlierExamples;
    this.lessonId = listing.closest('.lesson').id;
    this.name = `example ${earlierExamples.length + 1}`;
    const inputLines = [...listing.querySelectorAll('kbd')].map(line => line.textContent);
    this.original = this.lastWorkingSource = inputLines.join('\n').trimEnd();
    this.expected = extractOutput(listing, this.isShell && inputLines.length > 1);
    this.draftKey = `${this.lessonId} ${this.name}`;
    this.resetButton = createButton('Reset', () => {
      this.replaceRange(0, this.source.length, this.original);
      this.showExpected();
    });
    this.runButton.after(this.resetButton);
    const draft = loadDraft(this.draftKey);
    this.source = draft.original == this.original ? draft.source : this.original;
    this.resetButton.hidden = this.source == this.original;
    this.showExpected();
  }

  showExpected() {
    this.output.replaceChildren(this.expected && createElement('pre', 'expected', this.expected));
  }

  handleEdit() {
    this.resetButton.hidden = this.source == this.original;
    storeDraft(this.draftKey, {original: this.original, source: this.source});
  }

  /** [name, source, isShell] for each part that the worker runs: a script, or one command line. */
  listSteps(source) {
    if (!this.isShell) return [[this.name, source, false]];
    const lines = source.split('\n').map(line => line.trim().replace(/^\$ /, '')).filter(Boolean);
    return lines.map((line, index) => [`${this.name}.${index}`, line, true]);
  }

  /** The earlier examples that `source` needs, directly or not, in the lesson's order. */
  findPrerequisites(source) {
    if (this.isScript) return [];
    const earlier = this.earlierExamples.filter(example => !example.isScript);
    const direct = this.isShell ? [] : earlier.filter(example => !example.isShell);
    const findLatest = test => earlier.findLast(example => test(example.lastWorkingSource)) ?? [];
    const writesFile = (text, file) => ['-o ', 'open("', 'Path("'].some(prefix => text.includes(prefix + file));
    for (const file of source.match(/(?<![\w/.])\w+\.(csv|json)/g) ?? []) {
      if (!writesFile(source, file)) direct.push(findLatest(text => writesFile(text, file)));
    }
    if (source.match(/dslr (train|predict|explain) /)?.[1].match(/predict|explain/)) {  // these read model.json
      direct.push(findLatest(text => text.includes('dslr train ')));
    }
    const needed = new Set(direct.flat());
    for (const example of earlier.toReversed()) {
      const hasFiles = example.isShell || this.isShell;  // otherwise its prerequisites are in `direct`
      if (needed.has(example) && hasFiles) example.findPrerequisites(example.lastWorkingSource).forEach(each => needed.add(each));
    }
    return earlier.filter(example => needed.has(example));
  }

  async execute() {
    const source = this.source;
    // A later example may have rebound a variable, so going back starts a new session.
    const index = this.isScript ? Infinity : this.earlierExamples.length;
    if (session.lessonId != this.lessonId || index < session.index || this.isScript) {
      session = {id: crypto.randomUUID(), lessonId: this.lessonId};
    }
    session.index = index;
    const prerequisites = this.findPrerequisites(source).flatMap(example => example.listSteps(example.lastWorkingSource));
    const steps = this.listSteps(source);
    const parts = [];
    let hasFailed = false;
    for (const step of steps) {
      const {output, charts, stopReason} = await postAction('run', {session_id: session.id, examples: [...prerequisites, step]});
      const text = (steps.length > 1 ? `$ ${step[1]}\n` : '') + output;
      if (text) parts.push(createElement('pre', '', text));
      parts.push(...Object.entries(charts ?? {}).map(createChart));
      if (LIBRARY_ERROR.test(output)) {
        parts.push(createElement('p', 'failed', 'This optional example needs a library that this Python lacks. ' +
          'To install them all: python3 -m pip install numpy pandas scikit-learn statsmodels'));
      }
      const frames = [...output.matchAll(new RegExp(`File "${this.name}", line (\\d+)`, 'g'))];
      this.markLine(frames.map(frame => frame[1]).reverse());
      hasFailed ||= Boolean(stopReason || frames.length) || /^error: /m.test(output);
      if (stopReason) {
        parts.push(createElement('p', 'failed', stopReason));
        break;
      }
    }
    // Later examples replay this text, so an edit that fails or hangs affects only its own run.
    if (!hasFailed) this.lastWorkingSource = source;
    this.output.replaceChildren(...parts.length ? parts : [createElement('p', 'cell-state', 'It ran, with no output.')]);
  }
}

/** The output that the lesson prints in `listing`. Several commands need their lines, as headings. */
function extractOutput(listing, keepsInput) {
  const copy = listing.cloneNode(true);
  if (!keepsInput) copy.querySelectorAll('kbd').forEach(input => input.replaceWith('\0'));
  return copy.textContent.replace(/.*\0\n?/g, '').trimEnd();
}

// ---- Exercises

const exercises = new Map();
let statuses = {};
const normalizeSource = text => text.replaceAll('\r\n', '\n').trimEnd();

async function runPractice(options) {
  const examples = [['practice', `dslr practice ${options}`.trim(), true]];
  const result = await postAction('check', {session_id: '', examples});
  if (result.stopReason) throw new Error(result.stopReason);
  return result;
}

/** Grade every exercise, and show the progress. With --exercise, no milestone runs. */
async function gradeWorkbook(name) {
  const {output} = await runPractice(`--json --exercise ${name}`);
  const start = output.search(/^\{$/m);  // notes may precede it
  if (start < 0) throw new Error(output);
  const report = JSON.parse(output.slice(start));
  statuses = Object.fromEntries(report.exercises.map(exercise => [exercise.name, exercise.status]));
  renderProgress();
  return report;
}

function renderProgress() {
  exercises.forEach(exercise => exercise.renderStatus());
  for (const link of document.querySelectorAll('#contents > li > a')) {
    const names = [...exercises.values()].filter(each => `#${each.lessonId}` == link.hash).map(each => each.name);
    if (!names.length) continue;
    const count = names.filter(name => statuses[name] == 'passed').length;
    const isComplete = count == names.length;
    link.querySelector('.progress')?.remove();
    link.append(createElement('small', `progress ${isComplete ? 'passed' : ''}`, `${isComplete ? '✓ ' : ''}${count} of ${names.length} passed`));
  }
}

function listEarnedMilestones() {
  return Object.keys(course.milestones).filter(name => course.milestones[name].every(each => statuses[each] == 'passed'));
}

/** The part of the report of `dslr practice` about each of the milestones `names`, with its charts. */
async function renderMilestones(names) {
  const {output, charts} = await runPractice('');
  const sections = output.split(/^(?=Milestone \d|\[[#x.]+\] )/m);
  return names.flatMap(name => {
    const section = sections.find(text => text.match(/^Milestone \d+ of \d+, (\w+)/)?.[1] == name) ?? output;
    const ownCharts = Object.entries(charts).filter(([path]) => section.includes(getFileName(path)));
    const text = section.replace('add --starter', 'run dslr practice --starter').trimEnd();
    return [createElement('pre', 'milestone', text), ...ownCharts.map(createChart)];
  });
}

async function refreshEditors() {
  const workbook = await postAction('read');
  exercises.forEach(exercise => exercise.synchronize(workbook));
}

class Exercise extends Cell {
  constructor(name, lessonId) {
    super('exercise', `Your function ${name}`, 'Check');
    this.name = name;
    this.lessonId = lessonId;
    this.element.id = `exercise-${name}`;
    // `base` is the file's text that `source` was edited from. `discarded` lost a conflict.
    const {base = '', source = '', discarded = ''} = loadDraft(name);
    Object.assign(this, {base, source, discarded});
    const {hint, solution} = course.exercises[name];
    this.discardedView = createElement('div', 'cell-help');
    this.element.append(this.discardedView);
    this.runButton.after(
      this.createDisclosure('Hint', createElement('p', '', ...hint.split('`').map((text, index) => index % 2 ? createElement('code', '', text) : text))),
      this.createDisclosure('Solution', createElement('pre', '', solution)));
    this.status = createElement('span', 'cell-state');
    this.state.before(this.status);
    this.renderDiscarded();
  }

  get isUnsaved() { return normalizeSource(this.source) != normalizeSource(this.base); }

  createDisclosure(label, content) {
    const panel = Object.assign(createElement('div', 'cell-help', content), {hidden: true});
    this.element.append(panel);
    const button = createButton(label, () => {
      panel.hidden = !panel.hidden;
      button.ariaExpanded = String(!panel.hidden);
    });
    button.ariaExpanded = 'false';
    return button;
  }

  handleEdit() {
    storeDraft(this.name, {base: this.base, source: this.source, discarded: this.discarded});
    this.renderStatus();
  }

  renderStatus() {
    const isPassed = !this.isUnsaved && statuses[this.name] == 'passed';
    this.status.className = `cell-state ${isPassed ? 'passed' : ''}`;
    this.status.textContent = this.isUnsaved ? 'Check saves your changes' : isPassed ? '✓ Passed' : '';
  }

  renderDiscarded() {
    if (!this.discarded) return;
    const summary = createElement('summary', '', 'The text that you replaced with the file’s');
    this.discardedView.replaceChildren(createElement('details', '', summary, createElement('pre', '', this.discarded)));
  }

  /** Follow the file, unless that would discard unsaved text. */
  synchronize({text, functions}) {
    const current = functions[this.name] ?? '';
    const isCurrent = text.includes(this.base) && this.base.includes(current);
    if (!isCurrent && (!this.isUnsaved || normalizeSource(current) == normalizeSource(this.source))) {
      this.base = current;
      this.source = normalizeSource(current);
    }
    const lineNumber = text.slice(0, text.lastIndexOf(text.includes(this.base) ? this.base : current)).split('\n').length;
    if (lineNumber != this.firstLineNumber) {
      this.firstLineNumber = lineNumber;
      this.renderLines();
    }
    this.renderStatus();
  }

  /** `conflictingBase` is the file's version, once the learner has chosen to overwrite it. */
  async execute(conflictingBase) {
    await refreshEditors();
    const workbook = await postAction('save', {
      name: this.name, source: this.source, base: conflictingBase ?? this.base, keep_backup: conflictingBase != null,
    });
    if (!workbook.saved) return this.showConflict(workbook.functions[this.name] ?? '');
    this.base = workbook.saved;
    this.handleEdit();
    exercises.forEach(exercise => exercise.synchronize(workbook));
    const earnedBefore = listEarnedMilestones();
    this.showReport(await gradeWorkbook(this.name));
    // Checking a milestone's last function shows the milestone again, as after a reload.
    const earned = listEarnedMilestones().filter(name => !earnedBefore.includes(name) || course.milestones[name].at(-1) == this.name);
    if (earned.length) this.output.append(...await renderMilestones(earned));
  }

  showReport(report) {
    const {status, message} = report.exercises.find(exercise => exercise.name == this.name);
    const diagnosis = message.replace(/, with --exercise \w+/, '');
    const prints = report.prints.filter(([number]) => this.mirror.children[number - this.firstLineNumber]);
    const loadErrors = report.problem.split('\n').filter(error => error && !(message && error.includes(message)));
    const notes = [...prints.map(([number, text]) => `Line ${number} prints: ${text}`), ...loadErrors].join('\n');
    this.output.replaceChildren(
      status == 'passed' ? createElement('p', 'passed', `Passed: ${this.name}`) : createElement('pre', 'diagnosis', diagnosis),
      notes && createElement('pre', '', notes));
    this.markLine([...`${message} ${loadErrors}`.matchAll(/\bline (\d+)/gi)].map(match => match[1]));
  }

  showConflict(fileSource) {
    const useFile = () => {
      Object.assign(this, {discarded: this.source, base: fileSource, source: normalizeSource(fileSource)});
      this.handleEdit();
      this.renderDiscarded();
      this.output.replaceChildren();
    };
    this.output.replaceChildren(
      createElement('p', 'failed', `Not saved: ${this.name} has changed in ${course.workbookPath}, which now has:`),
      createElement('pre', '', fileSource || '(no such function)'),
      createElement('div', 'cell-toolbar', createButton('Save mine', () => this.run(fileSource)), createButton('Use the file’s', useFile)),
      createElement('p', 'cell-state', 'Saving yours first copies the workbook to a backup beside it. Using the file’s keeps your text below.'));
  }
}

// ---- Setup

for (const lesson of document.querySelectorAll('.lesson')) {
  const examples = [];
  for (const listing of lesson.querySelectorAll('pre.session:has(kbd)')) {
    examples.push(new Example(listing, [...examples]));
    listing.replaceWith(examples.at(-1).element);
  }
  lesson.querySelectorAll('.copy-button').forEach(button => button.remove());
  // A lesson lists its exercises under this heading, and each item begins with the function's call.
  const section = lesson.querySelector('[id$="--in-the-workbook"]')?.closest('.prose');
  for (const item of section?.querySelectorAll('li') ?? []) {
    const name = item.textContent.match(/^\s*(\w+)\(/)?.[1];
    if (!Object.hasOwn(course.exercises, name)) continue;
    exercises.set(name, new Exercise(name, lesson.id));
    item.append(exercises.get(name).element);
  }
  if (section?.querySelector('.exercise')) {
    section.querySelector('ul').before(createElement('p', 'caution',
      'On this page, you need no terminal or other editor. Write each function here, and press Check, which also saves it in your workbook.'));
  }
}

async function loadWorkbook() {
  try {
    await refreshEditors().catch(() => {});  // before grading, which may be slow
    await gradeWorkbook([...exercises.keys()][0]);  // this also creates a missing workbook
    await refreshEditors();
  } catch (error) {
    exercises.forEach(exercise => exercise.output.replaceChildren(createElement('p', 'failed', error.message)));
  }
  document.body.dataset.workbook = 'loaded';
}

loadWorkbook();
addEventListener('focus', () => runQueue = runQueue.then(refreshEditors).catch(() => {}));  // back from another editor
