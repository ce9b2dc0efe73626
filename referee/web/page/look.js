// The choices that belong to this browser and not to the game.

import { field, menu, part, redraw } from "./dom.js";
import { drawLegend } from "./pieces.js";
import { onRender, render } from "./state.js";

export const look = {
  get theme() {
    return menu("theme").value || "stones";
  },
  get numbers() {
    return field("numbers").checked;
  },
  get analysis() {
    return field("analysis").checked;
  },
};

export function rememberLook() {
  try {
    localStorage.setItem("kalah", JSON.stringify(look));
  } catch {
    // A browser that stores nothing still plays.
  }
  render();
}

export function setUpLook() {
  try {
    const stored = { ...look, ...JSON.parse(localStorage.getItem("kalah") ?? "{}") };
    menu("theme").value = stored.theme;
    field("numbers").checked = stored.numbers;
    field("analysis").checked = stored.analysis;
  } catch {
    // The defaults stand.
  }
  for (const id of ["theme", "numbers", "analysis"]) part(id).addEventListener("change", rememberLook);
  onRender(() => {
    part("board").classList.toggle("numbered", look.numbers && look.theme !== "number");
    field("numbers").disabled = look.theme === "number";
    redraw(part("legend"), look.theme, () => drawLegend(look.theme));
  });
}
