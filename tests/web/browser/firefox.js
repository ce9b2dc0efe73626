// Firefox is slow to start, so its tests share one process and one browser.

import "./access.test.js";
import "./keeping.test.js";
import "./pie.test.js";
import "./play.test.js";
import "./study.test.js";
import "./variations.test.js";
