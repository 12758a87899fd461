// The frame around the views: navigation, the chosen user and organisation, and the way out.

import { fill, h, svg } from "./dom.js";
import { field, select } from "./forms.js";
import { leave, restart, session, update } from "./session.js";
import { jobs } from "./views/jobs.js";
import { keys } from "./views/keys.js";
import { memories } from "./views/memories.js";
import { prompt } from "./views/prompt.js";
import { selfModel } from "./views/self_model.js";
import { settings } from "./views/settings.js";
import { brand } from "./views/sign_in.js";
import { tensions } from "./views/tensions.js";
import { usage } from "./views/usage.js";
import { users } from "./views/users.js";

// Each page is [title, view, the path of its 24-unit icon].
const OF_USER = {
  memories: ["Memories", memories, "M12 3 3 8l9 5 9-5zM3 12.5l9 5 9-5M3 17l9 5 9-5"],
  tensions: ["Tensions", tensions, "M12 3v18M3 8l4 4-4 4M21 8l-4 4 4 4"],
  prompt: ["Prompt", prompt, "M4 5h16v11H10l-4 4v-4H4zM8 9h8M8 12h5"],
  "self-model": ["Self-model", selfModel, "M5 19a9 9 0 1 1 14 0M12 14l4-5"],
};
const OF_TENANT = {
  users: ["Users", users, "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 21c1-7 15-7 16 0"],
  usage: ["Usage", usage, "M5 20v-7M12 20V4M19 20V9"],
  keys: ["Keys", keys, "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M11.5 12.5 20 4M16 8l3 3"],
  jobs: ["Jobs", jobs, "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18M12 7v5l3 3"],
  settings: ["Settings", settings, "M4 7h16M4 17h16M9 4v6M15 14v6"],
};

export function shell({ account, isBound }) {
  const main = h("main");
  const chosen = h("div.chosen");
  const nav = h("nav", { "aria-label": "Pages" }, links("This user", OF_USER), !isBound && links("Tenant", OF_TENANT));
  const pages = isBound ? OF_USER : { ...OF_USER, ...OF_TENANT };
  let lastOfUser = "memories";

  function navigate() {
    const asked = location.hash.slice(2);
    let name = Object.hasOwn(pages, asked) ? asked : "memories";
    if (name in OF_USER) lastOfUser = name;
    if (name in OF_USER && !session.user && !isBound) name = "users";
    history.replaceState(null, "", `#/${name}`);
    const [title, view] = pages[name];
    document.title = `${title} · Everken`;
    for (const opened of document.querySelectorAll("dialog")) opened.close();
    showUser();
    fill(main, view({ user: session.user, isBound, choose }));
    markCurrent(nav, name);
    main.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  /** With null, no user is chosen and the page stays. */
  function choose(user) {
    update({ user });
    if (user) location.hash = `#/${lastOfUser}`;
    else showUser();
  }

  function showUser() {
    const name = h("strong", session.user ?? (isBound ? "This key's own" : "Choose one"));
    fill(chosen, isBound ? h("p", h("small", "User"), name) : h("a", { href: "#/users" }, h("small", "User"), name));
  }

  const skip = h("button.skip", { onclick: () => main.querySelector("h1").focus() }, "Skip to the page");
  return { navigate, elements: h("div.shell", skip, h("aside", brand(), chosen, nav, footer(account)), main) };
}

function links(title, pages) {
  const icon = (d) => svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));
  const link = ([name, [label, , path]]) => h("a", { href: `#/${name}` }, icon(path), label);
  return [h("p.eyebrow", title), Object.entries(pages).map(link)];
}

function markCurrent(nav, name) {
  for (const link of nav.querySelectorAll("a")) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
}

function footer(account) {
  return h("footer", tenant(account), h("button.quiet", { onclick: leave }, "Sign out"));
}

function tenant(account) {
  if (!account.organizations.length) return h("p", account.tenant.name);
  const names = Object.fromEntries(account.organizations.map(({ id, name }) => [id, name]));
  const choice = select("org", { "": account.tenant.name, ...names }, session.org);
  choice.addEventListener("change", () => {
    update({ org: choice.value || null, user: null });
    restart();
  });
  return field("Organisation", choice);
}
