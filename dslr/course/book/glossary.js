// Links the terms in the lessons to the glossary, and each glossary row to the paragraph that defines
// its term. Without this script, a row links to the top of that lesson.
{
// These also have an everyday meaning, so they are linked only in the lesson that defines them.
const AMBIGUOUS_TERMS = new Set(
  ['bias', 'class', 'error', 'group', 'label', 'mean', 'parameter', 'precision', 'recall', 'sample',
    'support', 'term', 'unit']);

const lessons = [...document.querySelectorAll('.lesson:not(#glossary, #README)')];
const entries = new Map([...document.querySelectorAll('#glossary tbody tr')].map(row => {
  const term = row.cells[0].textContent.toLowerCase();
  const lessonLink = row.cells[2].querySelector('a');
  const lesson = document.getElementById(lessonLink.hash.slice(1)).closest('.lesson');
  row.id = `glossary--term-${term.replace(/\W+/g, '-')}`;
  return [term, {row, lessonLink, lesson}];
}));

// The longest term comes first, so that "log loss" is not matched as "loss".
const alternatives = [...entries.keys()].sort((a, b) => b.length - a.length)
  .map(term => term.replace(/[^\w ]/g, '\\$&').replaceAll(' ', '\\s'));
const termPattern = new RegExp(`(?<![\\w-])(${alternatives.join('|')})(?:e?s|d)?(?![\\w-])`, 'gi');

// Maps each term in `lesson` to the range of its first use in italics, or else of its first use.
function findTerms(lesson) {
  const ranges = new Map(), italicTerms = new Set();
  for (const element of lesson.querySelectorAll('.prose :is(p, td, em:not(a em, h3 em))')) {
    for (const node of element.childNodes) {
      if (node.nodeType != Node.TEXT_NODE) continue;
      for (const match of node.data.matchAll(termPattern)) {
        const term = match[1].toLowerCase().replace(/\s/g, ' ');
        const isItalic = element.matches('em') && match[0] == node.data;
        if (italicTerms.has(term) || (ranges.has(term) && !isItalic)) continue;
        if (isItalic) italicTerms.add(term);
        const range = new Range();
        range.setStart(node, match.index);
        range.setEnd(node, match.index + match[0].length);
        ranges.set(term, range);
      }
    }
  }
  return ranges;
}

for (const lesson of lessons) {
  for (const [term, range] of findTerms(lesson)) {
    const entry = entries.get(term);
    const isDefinition = entry.lesson == lesson;
    if (!isDefinition && AMBIGUOUS_TERMS.has(term)) continue;
    const link = document.createElement('a');
    Object.assign(link, {className: 'term', href: `#${entry.row.id}`, title: entry.row.cells[1].textContent});
    range.surroundContents(link);
    if (isDefinition) entry.definition = link;
  }
}

for (const [term, {row, lessonLink, lesson, definition}] of entries) {
  // A term may occur only inside a longer one, as "cross-validation" does in "k-fold cross-validation".
  const containsTerm = paragraph => paragraph.textContent.toLowerCase().includes(term);
  const target = definition ?? [...lesson.querySelectorAll('.prose p')].find(containsTerm);
  if (!target) continue;
  target.id ||= row.id.replace('glossary', lesson.id);
  lessonLink.setAttribute('href', `#${target.id}`);
}
}
