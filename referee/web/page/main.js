import { setUpAnalysis } from "./analysis.js";
import { setUpAnimation } from "./animation.js";
import { setUpBoard } from "./board.js";
import { setUpControls } from "./controls.js";
import { setUpEditor } from "./editor.js";
import { setUpGames } from "./games.js";
import { setUpGraph } from "./graph.js";
import { setUpInput } from "./input.js";
import { setUpKeys } from "./keys.js";
import { setUpMoves } from "./moves.js";
import { setUpPreferences } from "./preferences.js";
import { setUpSeats } from "./seats.js";
import { follow } from "./server.js";

// The animation comes first: it decides which position the rest shows.
setUpAnimation();
setUpPreferences();
setUpControls();
setUpBoard();
setUpSeats();
setUpAnalysis();
setUpGraph();
setUpMoves();
setUpEditor();
setUpGames();
setUpInput();
setUpKeys();

addEventListener("hashchange", () => location.reload());
document.addEventListener("visibilitychange", () => document.hidden || follow());
void follow();
