export const HIDDEN = '******';

/** Removes logins from URLs. A Seata resource id is a JDBC URL, and some drivers carry the password in it. */
export function withoutCredentials(text: string): string {
  if (!/[@=%]/.test(text) || (!text.includes('://') && !text.includes('jdbc:'))) return text;
  const hidden = text
    .replace(/(:\/\/[^\s:/@]{0,200}:)[^\s/]{1,200}@/g, `$1${HIDDEN}@`)
    .replace(/([?&][\w.-]{0,30}(?:password|secretKey)=)[^&\s"']+/gi, `$1${HIDDEN}`)
    // Elsewhere a token is the user's data, as in a link to a download. Dubbo also logs one URL encoded in another.
    .replace(/\b(?:dubbo|tri|registry|provider|zookeeper|nacos):\/\/\S+/g, (url) =>
      url.replace(/((?:[?&]|%26|%3F)(?:token|password)(?:=|%3D))(?:(?!%26)[^&"',])+/gi, `$1${HIDDEN}`),
    );
  if (!hidden.includes('jdbc:')) return hidden;
  return hidden
    .replace(/(jdbc:oracle:\w+:[^\s/@:]{1,200}\/)\S{1,200}@/gi, `$1${HIDDEN}@`)
    .replace(/((?:password|pwd)\d?=)[^&;\s"')]+/gi, `$1${HIDDEN}`);
}
