// Tracks the reading position: in the title, in the URL, in the history entry (for Back and a reload)
// and in localStorage (for the next visit). The page works without it.
{
const SAVE_DELAY_MS = 150;  // browsers rate-limit history.replaceState
const STORAGE_KEY = `dslr-position:${location.pathname}`;

const pageTitle = document.title;
const anchors = [...document.querySelectorAll('.lesson, .prose h3, .demo')];
const getTop = element => element.getBoundingClientRect().top;
const getLessonTitle = lesson => lesson.querySelector('h2').textContent;
let saveTimer;

// Returns the element that the URL fragment names, as an id or as a demo.
function getUrlTarget() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const [decodedId = ''] = parameters.keys();
  return document.getElementById(parameters.get('bench') ?? decodedId);
}

// A position is relative to an anchor, so it survives a change in the height of the text above that.
function getPosition() {
  const anchor = anchors.findLast(element => getTop(element) < innerHeight / 3);
  return {anchorId: anchor?.id ?? '', offset: -getTop(anchor ?? document.documentElement)};
}

function scrollToPosition({anchorId, offset}) {
  scrollBy(0, getTop(document.getElementById(anchorId) ?? document.documentElement) + offset);
}

function savePosition() {
  clearTimeout(saveTimer);
  const position = getPosition();
  const lesson = document.getElementById(position.anchorId)?.closest('.lesson');
  // A fragment in the same lesson is more specific, and may hold a demo's settings. So it stays.
  const target = getUrlTarget();
  const isTargetVisible = target && getTop(target) >= 0 && getTop(target) < innerHeight;
  const keepsFragment = isTargetVisible || target?.closest('.lesson') == lesson;
  const url = new URL(location.href);
  if (!keepsFragment) url.hash = lesson?.id ?? '';
  try { history.replaceState({...history.state, position}, '', url); } catch {}  // a sandboxed iframe forbids it
  document.title = lesson ? `${getLessonTitle(lesson)} · ${pageTitle}` : pageTitle;
  try { if (lesson) localStorage.setItem(STORAGE_KEY, JSON.stringify(position)); } catch {}  // storage may be off
}

function scheduleSave() {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(savePosition, SAVE_DELAY_MS);
}

function restorePosition() {
  const listing = getUrlTarget()?.closest('details');
  if (listing) listing.open = true;
  if (history.state?.position) scrollToPosition(history.state.position);
  scheduleSave();
}

function loadStoredPosition() {
  try { return JSON.parse(localStorage.getItem(STORAGE_KEY)); } catch { return null; }
}

// Adds a link to the position of the last visit, under the heading at which the page opens.
function offerToContinue() {
  const position = loadStoredPosition();
  const anchor = document.getElementById(position?.anchorId ?? '');
  const lesson = anchor?.closest('.lesson');
  if (!lesson || history.state?.position) return;
  const link = document.createElement('a');
  link.className = 'continue-link';
  link.href = `#${anchor.id}`;
  link.textContent = `Continue where you stopped:\n${getLessonTitle(lesson)}`;
  link.addEventListener('click', event => {
    event.preventDefault();
    location.hash = anchor.id;  // adds a history entry, and moves the keyboard's starting point
    link.remove();
    scrollToPosition(position);
  });
  (getUrlTarget() == lesson ? lesson.querySelector('h2') : document.querySelector('h1')).after(link);
}

function closeMenus(exceptElement) {
  for (const menu of document.querySelectorAll('.lesson-bar [open]')) {
    if (menu != exceptElement) menu.open = false;
  }
}

// After Back, a browser may scroll to the entry's fragment instead of to where the reader was.
history.scrollRestoration = 'manual';
addEventListener('popstate', restorePosition);
addEventListener('scroll', scheduleSave);
// In the capture phase, so that the position is saved before a link or a figure adds a history entry.
addEventListener('click', ({target}) => {
  if (target.closest('a, .chart')) savePosition();
  closeMenus(target.closest('summary')?.parentElement);
  const listing = document.getElementById(target.closest('a')?.hash?.slice(1))?.closest('details');
  if (listing) listing.open = true;
}, true);
addEventListener('keydown', ({key}) => key == 'Escape' && closeMenus());
offerToContinue();
restorePosition();
}
