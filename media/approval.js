// Approve is never focused by this page, wakes only after a second in view with the checklist ticked, and takes only a
// person's own activation.
(() => {
  const ARM_MS = 1000;
  const { answerPath } = document.querySelector('main').dataset;
  const approve = document.getElementById('approve');
  const reject = document.getElementById('reject');
  const status = document.getElementById('status');
  const editor = answerPath ? undefined : globalThis.acquireVsCodeApi();
  const unticked = new Set(document.querySelectorAll('input[type=checkbox]'));
  let inView = false;
  let answered = false;
  let arming;

  function rearm() {
    clearTimeout(arming);
    approve.disabled = true;
    const mayWake = inView && !document.hidden && !answered && unticked.size === 0;
    if (mayWake) arming = setTimeout(() => (approve.disabled = false), ARM_MS);
  }

  function finish(message) {
    answered = true;
    reject.disabled = true;
    rearm();
    status.textContent = status.dataset[message];
  }

  async function answer(choice) {
    if (editor) return editor.postMessage(choice);
    finish(choice);
    const response = await fetch(`${answerPath}/${choice}`, { method: 'POST' }).catch(() => undefined);
    if (!response?.ok) finish('gone');
  }

  new IntersectionObserver(
    (entries) => {
      inView = entries.at(-1).intersectionRatio >= 0.9;
      rearm();
    },
    { threshold: 0.9 },
  ).observe(approve);
  document.addEventListener('visibilitychange', rearm);
  for (const box of unticked) {
    box.addEventListener('click', (event) => {
      if (!event.isTrusted) return event.preventDefault();
      unticked[box.checked ? 'delete' : 'add'](box);
      rearm();
    });
    // A label passes a scripted click on to its box as a trusted one.
    box.parentElement.addEventListener('click', (event) => event.isTrusted || event.preventDefault());
  }
  approve.addEventListener('click', (event) => event.isTrusted && void answer('approve'));
  reject.addEventListener('click', () => void answer('reject'));

  // This request stays open. Each side learns from its end that the other has gone.
  if (answerPath) {
    const ended = () => answered || finish('gone');
    fetch(`${answerPath}/present`, { method: 'POST' }).then(ended, ended);
  }
})();
