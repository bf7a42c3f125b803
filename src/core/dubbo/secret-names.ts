// Where a call holds a secret that masking cannot know by the name of a field.
import { mentionsSecret } from '../pipeline/mask.ts';

const takesLogin = /^(do|user|admin)?([lL]og[iIoO]n|[sS]ign[iI]n|[aA]uthenticate)(?![a-z])/;
const credentialName = /(auth|credentials?|access[-_]?key|api-key|session([-_]?id)?|jwt|sign(ature)?|ticket)$/i;

/** Java's parameters have no names in the metadata, so the method's name must do. */
export const takesSecret = (method: string) => mentionsSecret(method) || takesLogin.test(method);

export const isCredential = (attachment: string) => credentialName.test(attachment);

export const isSecretAttachment = (name: string) => isCredential(name) || mentionsSecret(name);
