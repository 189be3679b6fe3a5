// What the page remembers between tabs, so that no token or id need be pasted.

import * as studio from "../studio/api/session.js";
import { tokensAt } from "../studio/api/tokens.js";

const { token: TOKEN, session: SESSION, values: VALUES } = studio.GRAPHIQL;
const own = tokensAt(SESSION);
const listeners = new Set();

const random = () => Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => part.toString(36)).join("");
const INVENTED = { newEmail: () => `${random()}@example.com`, newPassword: random };

function claims(token) {
  try {
    return JSON.parse(atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/")));
  } catch {
    return { sub: token?.slice(-8) }; // An API key, or no token.
  }
}

/** The session that the token came from, which may hold a newer one: the Studio's, or one that was started here. */
function source() {
  const { sid } = claims(localStorage.getItem(TOKEN));
  return sid ? [own, studio].find((session) => claims(session.accessToken()).sid === sid) : undefined;
}

export const token = () => source()?.accessToken() ?? localStorage.getItem(TOKEN);

/** Ids belong to the account that made them. With no token, the last account's are kept for signing in again. */
export function values() {
  const { account, known = {} } = JSON.parse(localStorage.getItem(VALUES) ?? "{}");
  return !token() || account === claims(token()).sub ? known : {};
}

export const snapshot = () => `${token()} ${localStorage.getItem(VALUES)}`;

export const onChange = (listener) => listeners.add(listener);

const announce = () => listeners.forEach((listener) => listener());
addEventListener("storage", announce);

function store(key, value) {
  if (value === null) localStorage.removeItem(key);
  else localStorage.setItem(key, value);
  announce();
}

// The editors, their undo stacks and the history still hold any password that was typed. What is stored holds none.
const startAfresh = () => location.reload();
studio.onSessionChange(() => studio.accessToken() || startAfresh());
addEventListener("storage", ({ key, newValue }) => key === TOKEN && newValue === null && startAfresh());

export function forget() {
  for (const key of [TOKEN, SESSION, VALUES]) localStorage.removeItem(key);
  startAfresh();
}

/** Replaces a token that the server refused, or else drops it. */
export async function renew(refused) {
  if (await source()?.renew(refused)) announce();
  else if (!source()) store(TOKEN, null);
}

/** Values for the required variables that the Variables pane leaves out. */
export function supply(operation, given) {
  const known = values();
  const supplied = {};
  for (const { variable, type, defaultValue } of operation?.variableDefinitions ?? []) {
    const name = variable.name.value;
    if (type.kind !== "NonNullType" || defaultValue || name in given) continue;
    if (Object.hasOwn(INVENTED, name)) supplied[name] = INVENTED[name]();
    else if (Object.hasOwn(known, name)) supplied[name] = known[name];
  }
  return supplied;
}

/** Keeps what a mutation made: its tokens, and the id in `generation { id }` as `generationId`. */
export function learn(data, supplied) {
  for (const payload of Object.values(data ?? {})) {
    const signedIn = typeof payload?.accessToken === "string";
    if (signedIn) {
      if (payload.refreshToken) own.keep(payload);
      else localStorage.removeItem(SESSION);
      store(TOKEN, payload.accessToken);
    }
    const known = signedIn && supplied.newEmail ? { email: supplied.newEmail, password: supplied.newPassword } : values();
    for (const [field, value] of Object.entries(payload ?? {})) {
      const [name, made] = Array.isArray(value) ? [field.replace(/s$/, ""), value[0]] : [field, value];
      if (typeof made?.id === "string") known[`${name}Id`] = made.id;
    }
    if (token()) store(VALUES, JSON.stringify({ account: claims(token()).sub, known }));
  }
}
