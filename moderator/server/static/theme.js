// Light or dark. It follows the system until the reader chooses.

import { iconButton } from "./widgets.js";

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
}

function toggle() {
  localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
  apply();
}

export const themeButton = () => iconButton("theme", "Switch between light and dark", toggle);

system.addEventListener("change", apply);
apply();
