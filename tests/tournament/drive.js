// Works a report page as a reader would, and leaves what it saw in an output element, as bytes of JSON.

const text = (selector) => document.querySelector(selector).textContent;
const rows = [...document.querySelectorAll(".row")].slice(1);

rows[1].children[1].click();
const clicked = ["#player", "#opponent"].map((select) => text(`${select} :checked`));
document.querySelector("#forward").click();
const afterForward = text("#position");

// The address already holds the link, as it does when that is followed a second time.
const forfeit = document.querySelector("#forfeits a");
history.replaceState(null, "", forfeit?.hash);
forfeit?.click();
const forfeiter = text("#player :checked");

const endings = JSON.parse(text("#games")).games.map(([id]) => {
  history.replaceState(null, "", `#game=${id}&move=end`);
  dispatchEvent(new Event("hashchange"));
  const places = document.querySelectorAll("[data-place]").length;
  const kalahs = [places / 2 - 1, places - 1].map((place) => text(`[data-place="${place}"]`));
  const [min, max] = ["#min", "#max"].map((seat) => text(seat).split(/[\u2068\u2069]/)[1]);
  return `${min} v ${max} [${kalahs}]`;
});

const rowTotals = rows.map((row) => [...row.children].slice(1).reduce((sum, cell) => sum + Number(cell.textContent), 0));
const seen = { title: document.title, text: text("#standings") + (document.querySelector("#forfeits")?.textContent ?? ""), clicked, afterForward, forfeiter, endings, rowTotals };
document.body.appendChild(document.createElement("output")).textContent = `[${new TextEncoder().encode(JSON.stringify(seen))}]`;
