/** The cut falls between words where it can, as half a phone number would escape masking. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  const kept = text.slice(0, most).toWellFormed();
  return `${text.startsWith('0x') ? kept : kept.replace(/[\w@.+-]{1,80}$/, '')}… (${text.length})`;
}
