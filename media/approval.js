// Approve is never focused by this page, wakes only after a second in view, and takes only a person's own activation.
(() => {
  const ARM_MS = 1000;
  const { answerPath } = document.querySelector('main').dataset;
  const approve = document.getElementById('approve');
  const reject = document.getElementById('reject');
  const status = document.getElementById('status');
  const editor = answerPath ? undefined : globalThis.acquireVsCodeApi();
  let inView = false;
  let answered = false;
  let arming;

  function rearm() {
    clearTimeout(arming);
    approve.disabled = true;
    if (inView && !document.hidden && !answered) arming = setTimeout(() => (approve.disabled = false), ARM_MS);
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
  approve.addEventListener('click', (event) => event.isTrusted && void answer('approve'));
  reject.addEventListener('click', () => void answer('reject'));

  // This request stays open. Each side learns from its end that the other has gone.
  if (answerPath) {
    const ended = () => answered || finish('gone');
    fetch(`${answerPath}/present`, { method: 'POST' }).then(ended, ended);
  }
})();
