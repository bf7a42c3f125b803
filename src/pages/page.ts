import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { html, Markup } from './html.ts';

export interface Placement {
  mediaFolder: string;
  language: string;
}

interface Page {
  /** Its style and script in the media folder have this name. */
  name: string;
  title: string;
  body: Markup;
  mayPostBack?: boolean;
}

// As a string, which the build escapes: one wide character in the bundle would double its size in memory.
const looksLikeProduction = new RegExp('(?<![a-z])(prod(uction)?|prd|live|online)(?![a-z])|生产|线上', 'i');

export const environmentBadge = (env: string) =>
  looksLikeProduction.test(env)
    ? html`<p class="env production">${t`Production: ${env}`}</p>`
    : html`<p class="env">${t`Environment: ${env}`}</p>`;

/** A wide table scrolls by itself, and the keyboard can reach it. */
export const scrolling = (label: string, table: Markup) =>
  html`<div class="scrolls" role="region" aria-label="${label}" tabindex="0">${table}</div>`;

/** A whole document that loads nothing, and runs no script but its own. */
export function page({ name, title, body, mayPostBack }: Page, { mediaFolder, language }: Placement): string {
  const media = (file: string) => new Markup(readFileSync(join(mediaFolder, file), 'utf8'));
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; connect-src ${mayPostBack ? "'self'" : "'none'"}`;
  // prettier-ignore
  return html`<!DOCTYPE html>
<html lang="${language}">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title}</title>
  <style nonce="${nonce}">${media('page.css')}${media(`${name}.css`)}</style>
</head>
<body>
  ${body}
  <script nonce="${nonce}">${media(`${name}.js`)}</script>
</body>
</html>`.source;
}
