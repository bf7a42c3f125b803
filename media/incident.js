// Shows what the editor sends, and passes on a person's clicks. A scripted click counts for nothing.
(() => {
  const editor = globalThis.acquireVsCodeApi();
  const main = document.querySelector('main');
  const controls = () => [...main.querySelectorAll('button')];
  let shown = '';

  addEventListener('message', ({ data: { body, status } }) => {
    document.getElementById('status').textContent = status;
    main.ariaBusy = String(status !== '');
    if (body === shown) return;
    const isFirst = shown === '';
    const focused = document.activeElement?.dataset.request;
    const opened = new Set([...main.querySelectorAll('details[open] summary')].map(({ textContent }) => textContent));
    main.innerHTML = shown = body;
    for (const summary of main.querySelectorAll('summary'))
      summary.parentElement.open ||= opened.has(summary.textContent);
    controls()
      .find(({ dataset }) => dataset.request === focused)
      ?.focus({ preventScroll: true });
    if (isFirst) scrollTo(0, editor.getState()?.scrollY ?? 0);
  });
  addEventListener('scrollend', () => editor.setState({ scrollY }));
  main.addEventListener('click', ({ isTrusted, target }) => {
    const request = target.closest('button')?.dataset.request;
    if (isTrusted && request) editor.postMessage(JSON.parse(request));
  });
  editor.postMessage({ do: 'ready' });
})();
