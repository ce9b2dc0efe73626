import { setUpAnalysis } from "./analysis.js";
import { setUpAnimation } from "./animation.js";
import { setUpBoard } from "./board.js";
import { setUpControls } from "./controls.js";
import { setUpEditor } from "./editor.js";
import { setUpGraph } from "./graph.js";
import { setUpKeys } from "./keys.js";
import { setUpLook } from "./look.js";
import { setUpMoves } from "./moves.js";
import { setUpSeats } from "./seats.js";
import { follow } from "./server.js";
import { setUpShelf } from "./shelf.js";

// The animation comes first: it decides which position the rest shows.
setUpAnimation();
setUpLook();
setUpControls();
setUpBoard();
setUpSeats();
setUpAnalysis();
setUpGraph();
setUpMoves();
setUpEditor();
setUpShelf();
setUpKeys();

addEventListener("hashchange", () => location.reload());
document.addEventListener("visibilitychange", () => document.hidden || follow());
void follow();
