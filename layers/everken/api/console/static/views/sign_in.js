// The pages shown before there is a working credential.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { field, form, input } from "../forms.js";
import { leaveForProvider } from "../oidc.js";
import { leave, restart, signIn } from "../session.js";
import { action, problem } from "../states.js";

export function brand() {
  return h("p.brand", h("img", { src: "console/icon.svg", alt: "" }), "Everken");
}

export function signInPage(notice) {
  document.title = "Sign in · Everken";
  const provider = h("div.provider");
  offerProvider(provider);
  const secret = input("token", { type: "password", required: true });
  return gate(
    "Sign in",
    notice && h("p.notice", { role: "alert" }, notice),
    provider,
    h("p", "Run this beside the service, and open the link that it prints:"),
    h("pre", "everken login"),
    form(
      submit,
      field("Or paste a token or key", secret, "It is kept in this tab only, until you close it."),
      h("button.primary", "Sign in"),
    ),
  );
}

export function unreachablePage(error) {
  const retry = action("Try again", () => restart(), { class: "primary" });
  return gate("The console did not open", problem(error), h("div.actions", retry, action("Sign out", leave)));
}

function gate(title, ...content) {
  return h("main.gate", brand(), h("div.card.stack", h("h1", title), content));
}

async function submit(values) {
  const token = values.token.trim();
  if (!/^[\w.~+/=-]+$/.test(token)) throw new Error("That is not a token or a key. A key starts with evk_.");
  await get("account", { token, org: null });
  signIn(token);
  restart();
}

async function offerProvider(place) {
  try {
    const { oidc } = await get("sign-in");
    if (!oidc) return;
    fill(place, action("Continue with single sign-on", () => leaveForProvider(oidc), { class: "primary" }));
  } catch (error) {
    fill(place, problem(error));
  }
}
