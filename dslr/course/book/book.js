// Adds the Copy buttons and the overflow cues, and opens the answers for printing. The page works
// without it.
document.querySelectorAll('pre.session').forEach(session => {
  const commands = [...session.querySelectorAll('kbd')].map(line => line.textContent + '\n').join('');
  if (!commands) return;
  const button = document.createElement('button');
  button.className = 'copy-button';
  button.textContent = 'Copy';
  button.addEventListener('click', () => {
    // navigator.clipboard is undefined outside a secure context.
    addEventListener('copy', event => {
      event.clipboardData.setData('text/plain', commands);
      event.preventDefault();
    }, {once: true});
    button.textContent = document.execCommand('copy') ? 'Copied' : 'Not copied';
    setTimeout(() => button.textContent = 'Copy', 1500);
  });
  session.before(button);
});

{
const MIN_FORMULA_SCALE = 0.75;

// Shrinks the formulas of `box` to fit its width if they stay legible, and marks a box that overflows.
function fitContent(box) {
  const overflows = () => box.scrollWidth > box.clientWidth + 1;
  const formulas = box.querySelectorAll('math > *');
  const setScale = scale => formulas.forEach(formula => formula.style.fontSize = `${scale}em`);
  setScale(1);
  for (let scale = 0.95; formulas.length && scale > MIN_FORMULA_SCALE - 0.01 && overflows(); scale -= 0.05) {
    setScale(scale);
  }
  box.classList.toggle('overflowing', overflows());
}

const boxes = document.querySelectorAll('.prose :is(pre, .scroll, p:has(math))');
const fitAllContent = () => boxes.forEach(fitContent);
let fittedWidth = innerWidth;
fitAllContent();
addEventListener('resize', () => {
  if (innerWidth != fittedWidth) fitAllContent();  // a phone changes its height while it scrolls
  fittedWidth = innerWidth;
});
// The content of a closed <details> may have no width. The toggle event does not bubble.
addEventListener('toggle', ({target}) => boxes.forEach(box => target.contains(box) && fitContent(box)), true);
}

addEventListener('beforeprint', () => {
  const closedAnswers = document.querySelectorAll('.answer:not([open])');
  closedAnswers.forEach(answer => answer.open = true);
  addEventListener('afterprint', () => closedAnswers.forEach(answer => answer.open = false), {once: true});
});
