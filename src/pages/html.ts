import { visible } from '../core/text/data.ts';

/** Markup that is ours. Anything else that goes into a template is text. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Part = string | Markup | false | Part[];

function toSource(part: Part): string {
  if (Array.isArray(part)) return part.map(toSource).join('');
  if (part instanceof Markup) return part.source;
  return visible(part || '').replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(template: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(template.map((piece, index) => piece + toSource(parts[index] ?? '')).join(''));
}
