const named = (selector, text) =>
  [...document.querySelectorAll(selector)].find(element => element.textContent.includes(text));
const hover = element => element.dispatchEvent(new MouseEvent('mouseover', {bubbles: true}));
const tipShows = text => !tip.hidden && tip.textContent.includes(text);
const opacityOf = text => Number(getComputedStyle(named('main p', text)).opacity);

const checks = {
  'a definition shows its facts': () => (hover(named('main b', '%low')), tipShows('in [0, 7]')),
  'a use shows them too': () => (hover(named('main a', '%far')), tipShows('= false')),
  'leaving hides them': () => (hover(document.body), tip.hidden),
  'the keyboard shows them': () => (named('main b', '%low').focus(), tipShows('in [0, 7]')),
  'Escape hides them': () => (dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'})), tip.hidden),
  'dead code is dimmed': () => opacityOf('%never =') < 0.5 && opacityOf('%low =') === 1,
  'a node lights its lines': () => (hover(document.querySelector('.node.dead')), named('.lit', '%never =')),
  'a type stays text': () => (hover(named('main b', '%odd')), tipShows('<img src=x onerror=alert(1)>')),
  'a name stays text': () => named('figcaption', '</svg><b>'),
  'no markup was let in': () => !document.images.length && document.scripts.length === 2,
};
const failed = Object.keys(checks).filter(name => !checks[name]());
document.body.dataset.verdict = failed.length ? 'failed: ' + failed.join('; ') : 'all passed';
