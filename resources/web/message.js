// The page's one message, for what the engine cannot say in its own console.
const box = document.getElementById('message');
const [text, button] = box.children;

function show(words, label, action) {
  text.textContent = words;
  button.textContent = label;
  button.hidden = !label;
  button.onclick = action;
  box.hidden = false;
}

export const hideMessage = () => { box.hidden = true; };
export const showStatus = words => show(words);
export const showProblem = words => show(words, 'Close', hideMessage);
export const showEnd = words => show(words, 'Reload', () => location.reload());
