// The choices that belong to this browser and not to the game.

import { field, menu, part, redraw } from "./dom.js";
import { drawLegend } from "./pieces.js";
import { onRender, render } from "./state.js";

export const preferences = {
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

function savePreferences() {
  try {
    localStorage.setItem("kalah", JSON.stringify(preferences));
  } catch {
    // A browser that stores nothing still plays.
  }
  render();
}

export function showValues() {
  field("analysis").checked = true;
  savePreferences();
}

export function setUpPreferences() {
  try {
    const stored = { ...preferences, ...JSON.parse(localStorage.getItem("kalah") ?? "{}") };
    menu("theme").value = stored.theme;
    field("numbers").checked = stored.numbers;
    field("analysis").checked = stored.analysis;
  } catch {
    // The defaults stand.
  }
  for (const id of ["theme", "numbers", "analysis"]) part(id).addEventListener("change", savePreferences);
  onRender(() => {
    part("board").classList.toggle("numbered", preferences.numbers && preferences.theme !== "number");
    field("numbers").disabled = preferences.theme === "number";
    redraw(part("legend"), preferences.theme, () => drawLegend(preferences.theme));
  });
}
