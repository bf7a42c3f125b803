// One word of a command that a person is to copy.

/** For sh and its relatives. zsh expands a word that starts with =. */
export const forPosixShell = (word: string) =>
  /^(?!=)[\p{L}\d_./:=-]+$/u.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;

/** Double quotes suit both cmd and PowerShell. What either would expand in them gets PowerShell's single quotes. */
function forWindowsShell(word: string): string {
  if (/^[\w=-]+$/.test(word)) return word;
  return /[$`%]/.test(word) ? `'${word.replaceAll("'", "''")}'` : `"${word}"`;
}

export const shellLine = (words: string[], platform = process.platform) =>
  words.map(platform === 'win32' ? forWindowsShell : forPosixShell).join(' ');
