// What this tab knows about who is signed in. It ends with the tab.

const STORED = "everken.session";

/** `token`, and the `org` and `user` chosen with it. */
export const session = JSON.parse(sessionStorage.getItem(STORED)) ?? {};

export function update(changes) {
  sessionStorage.setItem(STORED, JSON.stringify(Object.assign(session, changes)));
}

export function signIn(token) {
  update({ token, org: null, user: null });
}

export function signOut() {
  signIn(null);
}

export function usesKey() {
  return /^(evk|icog)_/.test(session.token);
}

/** Asks main.js to start again from the session as it now is, with a notice for the sign-in page. */
export function restart(notice) {
  dispatchEvent(new CustomEvent("restart", { detail: notice }));
}

export function leave() {
  signOut();
  restart();
}
